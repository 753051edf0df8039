"""A study's audit records, and the state that they leave. A record is on disk before it takes effect."""
