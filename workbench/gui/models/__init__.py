"""The window's model features: settings, the Model panel and the specification compiler.

Whatever a model wrote is shown as plain text and marked as model-written.
"""
