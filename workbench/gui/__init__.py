"""The window. It is the only importer of Qt, shows the workspace's state and sends it commands.

The GUI thread never solves, and users' text is always shown as plain text.
"""
