"""What an engineer asks after the verdict: ranges, limiters, sensitivities, yields and closed forms."""
