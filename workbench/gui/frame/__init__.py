"""What surrounds the modes: the main window, start screen, command palette, help, tour and dialogs."""
