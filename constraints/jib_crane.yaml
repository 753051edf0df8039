# Elastic beam theory for a box-section cantilever. Loads, limits and prices are illustrative, not from a design code.
format: 1
title: Jib crane boom
request: >
  Choose the metal and the box section of a 3 m wall crane that lifts 500 kg, passes its
  proof load and is light enough for two people to install.

include:
  - {file: libraries/structural_metals.yaml, version: "1.0"}

parameters:
  reach: {value: 3 m, negotiable: [2.4, 3], owner: Workshop, consequence: The hook no longer reaches the far bench.}
  payload: {value: 500 kg, tolerance: 2 %}
  load_factor: {value: 1.15, text: Dynamic factor when hoisting.}
  safety_factor: 1.5
  g: 9.81 m/s^2
  max_sag: {value: 12 mm, negotiable: [12, 24], owner: Workshop, consequence: The trolley tends to roll outward.}
  max_mass: {value: 50 kg, negotiable: [50, 90], owner: Installation, consequence: Installing it needs a lift.}
  headroom: {value: 220 mm, negotiable: [220, 320], owner: Building, consequence: Less lifting height.}
  budget: 600 EUR

variables:
  metal: {catalogue: metals}
  depth: {unit: mm, range: [80, 320]}
  width: {unit: mm, range: [50, 200]}
  wall: {unit: mm, choices: [3, 4, 5, 6, 8, 10], tolerance: [-0.2 mm, 0 mm]}

cases:
  proof_load: {text: The acceptance test., values: {load_factor: 1.5}}

derived:
  area: {formula: 2 * wall * (depth + width - 2 * wall), unit: mm^2}
  inertia: {formula: wall * (depth - wall)^2 * (depth + 3 * width - 4 * wall) / 6, unit: cm^4, text: Thin-walled section.}
  mass: {formula: metal.density * area * reach, unit: kg}
  moment: {formula: (load_factor * payload + mass / 2) * g * reach, unit: kN*m}
  stress: {formula: moment * depth / (2 * inertia), unit: MPa}
  sag: {formula: payload * g * reach^3 / (3 * metal.modulus * inertia), unit: mm}
  price: {formula: mass * metal.price, unit: EUR}

constraints:
  strength: {text: The boom does not yield., assert: stress <= metal.strength / safety_factor, owner: Safety, severity: fatal}
  flange_buckling: {text: The flange does not buckle., assert: width / wall <= 1.4 * sqrt(metal.modulus / metal.strength), owner: Safety, severity: fatal}
  twist: {text: The section is wide enough not to twist., assert: depth <= 3 * width, owner: Safety}
  stiffness: {text: The tip sags little under load., assert: sag <= max_sag, owner: Workshop}
  handling: {text: Two people can lift the boom., assert: mass <= max_mass, owner: Installation}
  clearance: {text: The boom fits under the ceiling., assert: depth <= headroom, owner: Building}
  affordable: {text: The metal is within the budget., assert: price <= budget, owner: Purchasing}

cost: {formula: price, unit: EUR}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  strength_boundary: {kind: boundary, constraint: strength, values: {metal: aluminium 6061-T6, wall: 5 mm, depth: 197 mm, width: 100 mm}}
  strength_poison: {kind: poison, constraint: strength, values: {metal: aluminium 6061-T6, wall: 5 mm, depth: 196 mm, width: 100 mm}}
  flange_buckling_boundary: {kind: boundary, constraint: flange_buckling, values: {width: 137 mm, wall: 6 mm, metal: aluminium 6061-T6}}
  flange_buckling_poison: {kind: poison, constraint: flange_buckling, values: {width: 138 mm, wall: 6 mm, metal: aluminium 6061-T6}}
  twist_boundary: {kind: boundary, constraint: twist, values: {depth: 300 mm, width: 100 mm}}
  twist_poison: {kind: poison, constraint: twist, values: {depth: 300 mm, width: 99.8 mm}}
  stiffness_boundary: {kind: boundary, constraint: stiffness, values: {metal: steel S355, wall: 6 mm, depth: 188.5 mm, width: 130 mm}}
  stiffness_poison: {kind: poison, constraint: stiffness, values: {metal: steel S355, wall: 6 mm, depth: 188 mm, width: 130 mm}}
  handling_boundary: {kind: boundary, constraint: handling, values: {metal: titanium Ti-6Al-4V, wall: 6 mm, depth: 200 mm, width: 100 mm}}
  handling_poison: {kind: poison, constraint: handling, values: {metal: titanium Ti-6Al-4V, wall: 8 mm, depth: 200 mm, width: 100 mm}}
  clearance_boundary: {kind: boundary, constraint: clearance, values: {depth: 220 mm}}
  clearance_poison: {kind: poison, constraint: clearance, values: {depth: 221 mm}}
  affordable_boundary: {kind: boundary, constraint: affordable, values: {metal: aluminium 6061-T6, wall: 6 mm, depth: 200 mm, width: 100 mm}}
  affordable_poison: {kind: poison, constraint: affordable, values: {metal: titanium Ti-6Al-4V, wall: 6 mm, depth: 200 mm, width: 100 mm}}
