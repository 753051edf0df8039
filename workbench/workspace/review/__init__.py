"""A recording opened for review, with the reviewers' notes."""
