"""What an engineer asks after the verdict: the best design, ranges, limiters, sensitivities and yields."""
