"""The frozen model of a study, its YAML file and the assertion engine.

A `Study` is always valid: its names resolve, its units agree and its derived values have no cycle. Only
`assertions` says pass, fail or error, and an error is never a pass.
"""
