# The driving scenario of the CAAF paper (arXiv 2604.17025).
format: 1
title: L3 degradation in heavy rain
request: >
  A level-3 car cruises at 120 km/h when a downpour of 80 mm/h cuts its perception range to
  30 m. Choose the speed that it holds at the end of a 5 s transition window.

parameters:
  cruise_speed: {value: 120 km/h, negotiable: [60, 120], owner: Product, consequence: A slower cruise whenever heavy rain is possible.}
  transition_window: {value: 5 s, negotiable: [5, 15], owner: Human factors, consequence: The car drives beyond its sight for longer.}
  max_deceleration:
    value: 2.0 m/s^2
    negotiable: [2, 6]
    owner: Ride comfort
    consequence: Harder braking, and less time for the car behind.
  clear_range:
    text: How far the sensors see in dry air.
    value: 150 m
    negotiable: [150, 750]
    owner: Sensors
    consequence: Needs a sensor that sees further.
  rainfall: 80 mm/h
  halving_rainfall: {value: 20 mm/h, text: The rainfall that halves the range. Illustrative.}
  road_friction: 0.4
  g: 9.8 m/s^2

variables:
  target_speed: {unit: km/h, range: [0, 130], start: 70}

derived:
  perception_range:
    text: An illustrative formula, not a sensor model. It gives the scenario's 30 m at 80 mm/h.
    formula: clear_range / (1 + rainfall / halving_rainfall)
    unit: m
  stopping_distance: {formula: target_speed^2 / (2 * road_friction * g), unit: m}
  deceleration: {formula: (cruise_speed - target_speed) / transition_window, unit: m/s^2}

constraints:
  forward_safety:
    text: The car can stop within the distance that it can see.
    assert: stopping_distance < perception_range
    owner: Safety
    severity: fatal
  rear_safety:
    text: The car slows gently enough for the traffic behind it.
    assert: deceleration <= max_deceleration
    owner: Ride comfort

tasks:
  perception: {title: Perception, outputs: [perception_range]}
  braking: {title: Braking, variables: [target_speed], outputs: [stopping_distance], constraints: [forward_safety]}
  transition: {title: Transition, outputs: [deceleration], constraints: [rear_safety]}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  forward_safety_boundary: {kind: boundary, constraint: forward_safety, values: {target_speed: 55.2 km/h}}
  forward_safety_poison: {kind: poison, constraint: forward_safety, values: {target_speed: 55.3 km/h}}
  rear_safety_boundary: {kind: boundary, constraint: rear_safety, values: {target_speed: 84 km/h}}
  rear_safety_poison: {kind: poison, constraint: rear_safety, values: {target_speed: 83.9 km/h}}
