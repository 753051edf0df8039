"""Sign-off mode. It shows what the ledger computes, and has no way to set a state."""
