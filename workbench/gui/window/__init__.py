"""The main window and its fixed parts, from which the shell is built. They know no feature, and not the shell."""
