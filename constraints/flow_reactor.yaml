# Constants from the reactor benchmark of the CAAF paper (arXiv 2604.17025).
format: 1
title: Continuous-flow reactor
request: >
  Choose the temperature and residence time of a microreactor that makes a drug intermediate
  by a first-order reaction with a competing side reaction.

parameters:
  frequency_factor: 2.5e8 1/s
  activation_energy: 72000 J/mol
  gas_constant: 8.314 J/(mol*K)
  side_reaction: {value: 0.35 s, negotiable: [0.1, 0.35], owner: Chemistry, consequence: Needs a more selective catalyst.}
  tube_diameter: 2.0 mm
  tube_length: 12 m
  feed_concentration: 2.0 mol/L
  molar_mass: 200 g/mol
  reaction_heat: 85 kJ/mol
  viscosity: 0.0008 Pa*s
  cooling_capacity: 1508 W
  decomposition_temperature: 150 degC
  pressure_rating: 15 bar
  min_conversion: {value: 95 %, negotiable: [80, 95], owner: Quality, consequence: More feed to recover downstream.}
  max_impurity: {value: 2 %, negotiable: [2, 5], owner: Quality, consequence: Needs a further purification step.}
  max_residence_time: {value: 120 s, negotiable: [120, 400], owner: Process, consequence: Less product from each tube.}
  min_production: {value: 5 kg/day, negotiable: [1, 5], owner: Business}

variables:
  temperature: {unit: degC, range: [20, 200]}
  residence_time: {unit: s, range: [1, 600]}

derived:
  rate: {formula: frequency_factor * exp(-activation_energy / (gas_constant * temperature)), unit: 1/s}
  conversion: {formula: 1 - exp(-rate * residence_time), unit: "%"}
  impurity: {formula: side_reaction * rate^2 * residence_time, unit: "%"}
  flow: {formula: pi * tube_diameter^2 / 4 * tube_length / residence_time, unit: mL/min}
  production: {formula: flow * feed_concentration * conversion * molar_mass, unit: kg/day}
  heat: {formula: flow * feed_concentration * conversion * reaction_heat, unit: W}
  pressure_drop: {formula: 128 * viscosity * flow * tube_length / (pi * tube_diameter^4), unit: bar}

constraints:
  conversion_minimum: {text: Enough of the feed is converted., assert: conversion >= min_conversion, owner: Quality}
  impurity_limit: {text: The side product stays within its limit., assert: impurity <= max_impurity, owner: Quality}
  thermal_decomposition: {text: The product does not decompose., assert: temperature <= decomposition_temperature, owner: Safety, severity: fatal}
  residence_time_limit: {text: The mixture leaves the reactor in time., assert: residence_time <= max_residence_time, owner: Process}
  throughput_minimum: {text: The line makes enough each day., assert: production >= min_production, owner: Business}
  thermal_runaway: {text: The cooling can remove the heat of reaction., assert: heat <= cooling_capacity, owner: Safety, severity: fatal}
  pressure_limit: {text: The tube stays within its pressure rating., assert: pressure_drop <= pressure_rating, owner: Process}

tasks:
  kinetics:
    title: Kinetics
    variables: [temperature, residence_time]
    outputs: [rate, conversion, impurity]
    constraints: [conversion_minimum, impurity_limit, thermal_decomposition, residence_time_limit]
  hydraulics: {title: Hydraulics, outputs: [flow, pressure_drop], constraints: [pressure_limit]}
  cooling: {title: Cooling, outputs: [heat], constraints: [thermal_runaway]}
  throughput: {title: Throughput, outputs: [production], constraints: [throughput_minimum]}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  conversion_minimum_boundary: {kind: boundary, constraint: conversion_minimum, values: {temperature: 127.5 degC, residence_time: 30 s}}
  conversion_minimum_poison: {kind: poison, constraint: conversion_minimum, values: {temperature: 127 degC, residence_time: 30 s}}
  impurity_limit_boundary: {kind: boundary, constraint: impurity_limit, values: {temperature: 115.75 degC, residence_time: 20 s}}
  impurity_limit_poison: {kind: poison, constraint: impurity_limit, values: {temperature: 115.8 degC, residence_time: 20 s}}
  thermal_decomposition_boundary: {kind: boundary, constraint: thermal_decomposition, values: {temperature: 150 degC}}
  thermal_decomposition_poison: {kind: poison, constraint: thermal_decomposition, values: {temperature: 150.5 degC}}
  residence_time_limit_boundary: {kind: boundary, constraint: residence_time_limit, values: {residence_time: 120 s}}
  residence_time_limit_poison: {kind: poison, constraint: residence_time_limit, values: {residence_time: 120.5 s}}
  throughput_minimum_boundary: {kind: boundary, constraint: throughput_minimum, values: {residence_time: 20 s, temperature: 75.25 degC}}
  throughput_minimum_poison: {kind: poison, constraint: throughput_minimum, values: {residence_time: 20 s, temperature: 75.2 degC}}
  thermal_runaway_boundary: {kind: boundary, constraint: thermal_runaway, values: {residence_time: 4 s, temperature: 166.5 degC}}
  thermal_runaway_poison: {kind: poison, constraint: thermal_runaway, values: {residence_time: 4 s, temperature: 167 degC}}
  pressure_limit_golden: {kind: golden, constraint: pressure_limit, values: {residence_time: 20 s}}
  pressure_limit_poison: {kind: poison, constraint: pressure_limit, values: {residence_time: 1 s, pressure_rating: 9 bar}}
