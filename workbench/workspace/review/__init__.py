"""A recording as a review walks through it: its stops, what each decision changed, and the reviewers' notes."""
