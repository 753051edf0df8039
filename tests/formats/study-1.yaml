format: 1
title: Every key of format 1
request: A tie rod.
version: "2.0"
tables:
  derating: {input: degC, output: "%", points: [[-40, 100], [200, 70]], text: Strength against temperature.}
catalogues:
  metals:
    units: {strength: MPa, rank: 1}
    items:
      steel: {strength: 355, rank: 1}
      cast iron: {strength: 200, rank: 2}
parameters:
  ambient: 20 degC
  load: {value: 10, unit: kN, negotiable: [5, 10], owner: Product, consequence: Less payload., tolerance: 5 %}
variables:
  metal: {catalogue: metals, start: steel}
  diameter: {unit: mm, range: [4, 30], start: 10, tolerance: [-0.2 mm, 0 mm], review: Guessed.}
  rods: {type: integer, range: [1, 4]}
  length: {unit: m, choices: [1, 1.5]}
cases:
  hot: {values: {ambient: 180 degC}}
derived:
  area: {formula: rods * pi * diameter^2 / 4, unit: mm^2}
constraints:
  strength:
    assert: load / area <= metal.strength * derating(ambient)
    severity: fatal
    owner: Safety
    cases: [nominal, hot]
    source: {document: spec.md, quote: It shall not yield., start: 0, end: 19, model: small, prompt_hash: abc}
  1.10: {assert: "length == 1 [m]", tolerance: 1 mm, after: [strength]}
  rings: {assert: "mode >= 40 [Hz]", severity: advisory}
unchecked:
  painted: {text: It is painted., owner: Product, reason: No formula can tell., severity: advisory}
simulators:
  modal:
    command: [modal, rod.txt]
    template: rod.txt
    files: [mesh.dat]
    inputs: {length: m}
    outputs: {mode: {unit: Hz, key: f1, pattern: 'f1 = (\S+)'}}
    timeout: 2 min
tasks:
  frame: {title: Frame}
  rod: {parent: frame, variables: [metal, diameter, rods, length], outputs: [area], constraints: [strength]}
examples:
  thin: {kind: poison, constraint: strength, values: {metal: steel, diameter: 4 mm, rods: 1}}
objective: {minimise: area * length, unit: L}
cost: {formula: "rods * 20 [EUR]", unit: EUR}
compiler: {model: small, prompt_hash: abc}
