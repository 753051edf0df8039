"""The user's key, and the passphrase under which it is kept."""
