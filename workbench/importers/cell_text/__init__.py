"""What people write in one cell or heading: numbers, units, limits, multiples and footnote marks."""
