"""A team's proposals, approvals and releases of a study. Each act adds one signed file."""
