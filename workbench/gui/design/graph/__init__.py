"""The task graph: what each node says, where it goes, and how it is drawn and explored."""
