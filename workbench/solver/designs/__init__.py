"""Looking for designs in floating point. Nothing here proves anything, and the assertion engine judges each find."""
