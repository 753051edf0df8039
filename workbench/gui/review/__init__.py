"""Review mode: a recorded run replayed, annotated and presented. It changes no study, and calls no model or tool."""
