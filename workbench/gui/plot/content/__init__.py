"""What a plot shows, worked out apart from being painted: its setup, its regions and its marks."""
