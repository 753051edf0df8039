"""The Simulators panel, and the dialog in which a person trusts a tool."""
