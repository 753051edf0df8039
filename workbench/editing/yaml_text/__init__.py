"""A study's YAML as text: where each value stands, and the smallest change that makes it say something else."""
