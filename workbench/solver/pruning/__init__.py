"""What is tried on a box before it is split: narrowing it, relaxing it, and looking in it for a design."""
