"""People's decisions: what one must satisfy, what it lays over the study, and what it changed."""
