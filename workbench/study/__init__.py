"""The frozen model of a study, its YAML file and the assertion engine.

- A `Study` is valid: its names resolve, its units agree and its derived values have no cycle. The one exception is a
  draft that comes with faults, which must get no verdict.
- A study never changes. Setting a value or relaxing a term gives a new one.
- Reading runs nothing from the file, and writes nothing to it. An unknown key or a repeated name is a fault.
- Only `assertions` says pass, fail or error. A pass is proved, never estimated, and an error is never a pass.
"""
