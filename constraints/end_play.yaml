# A one-dimensional tolerance stack. All figures are illustrative.
format: 1
title: End play of a shaft
request: >
  Choose the spacer on a gearbox shaft, so that the shaft turns freely and does not rattle when the
  parts' tolerances add up by root sum of squares.

parameters:
  housing: {value: 50 mm, tolerance: 0.1 mm, finest: 0.02 mm, owner: Machining, text: Between the bearing seats.}
  bearing[1..2]: {value: 12 mm, tolerance: 0.06 mm}
  gear: {value: 20 mm, tolerance: 0.05 mm}
  max_play: {value: 0.3 mm, negotiable: [0.3, 0.7], owner: Acoustics, consequence: The gearbox is louder on reversing.}

variables:
  spacer: {unit: mm, range: [4, 7], tolerance: 0.03 mm}

derived:
  play: {formula: "housing - sum(bearing[i] for i in 1..2) - gear - spacer", unit: mm}

constraints:
  turns_freely: {text: The bearings are never pinched., assert: "play >= 0.05 [mm]", stack: rss, owner: Design}
  no_rattle: {text: The shaft does not rattle., assert: play <= max_play, stack: rss, owner: Acoustics}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  turns_freely_golden: {kind: golden, constraint: turns_freely, values: {spacer: 5 mm}}
  turns_freely_boundary: {kind: boundary, constraint: turns_freely, values: {spacer: 5.8064 mm}}
  turns_freely_poison: {kind: poison, constraint: turns_freely, values: {spacer: 5.8065 mm}}
  no_rattle_golden: {kind: golden, constraint: no_rattle, values: {spacer: 6 mm}}
  no_rattle_boundary: {kind: boundary, constraint: no_rattle, values: {spacer: 5.844 mm}}
  no_rattle_poison: {kind: poison, constraint: no_rattle, values: {spacer: 5.843 mm}}
