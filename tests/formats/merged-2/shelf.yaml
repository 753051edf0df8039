format: 1
title: Shelf
parameters:
  least: {value: 6 mm, negotiable: [1, 6], owner: Strength}
  most: {value: 4 mm, negotiable: [4, 9], owner: Product}
  widest: 80 mm
variables:
  depth: {unit: mm, range: [1, 10]}
  width: {unit: mm, range: [10, 90]}
constraints:
  strong: {assert: depth >= least, text: It carries the load.}
  light: {assert: depth <= most, text: One person can lift it.}
  fits: {assert: width <= widest, text: It fits the alcove.}
examples:
  too_thin: {kind: poison, constraint: strong, values: {depth: 2 mm}}
unchecked:
  safe: {text: No sharp edge., severity: advisory}
