"""What the window offers. Each module here has `install(shell)` and is found by discovery.

They are imported before the first window appears, so they import their panels only when those are first shown.
"""
