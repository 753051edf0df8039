"""From a study's YAML and its libraries to its model. Each fault is reported with its place, and nothing is run."""
