"""A team, its signed documents, and the rules by which a version of a study is approved and released."""
