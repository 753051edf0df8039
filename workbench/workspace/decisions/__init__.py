"""People's decisions: what one must satisfy, and what it lays over the study."""
