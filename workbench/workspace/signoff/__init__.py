"""An open study's way to a sign-off."""
