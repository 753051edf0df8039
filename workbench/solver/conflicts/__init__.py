"""Which constraints contradict each other, and what else the contradiction leans on."""
