# The model is illustrative. An FMU holds machine code, so it is built on your computer and not shipped.
format: 1
title: Emergency stop (FMU)
request: >
  Size the brakes so that the car stops from 130 km/h within 85 m without overheating them.
  First build the FMU: run 'pythonfmu build -f braking_model.py' in the simulators folder.

parameters:
  mass: 1800 kg
  speed: 130 km/h
  grip: 0.85
  gravity: 9.81 m/s^2
  max_disc_mass: {value: 18 kg, negotiable: [18, 30], owner: Ride, consequence: More unsprung mass.}

variables:
  brake_force: {unit: kN, range: [5, 20]}
  disc_mass: {unit: kg, range: [5, 30], text: All four discs.}

simulators:
  braking:
    text: One stop, with drag and fade.
    fmu: simulators/Braking.fmu
    files: [simulators/braking_model.py]
    inputs: {mass: kg, speed: m/s, brake_force: N, disc_mass: kg}
    outputs: {distance: m, speed_left: m/s, disc_temperature: degC}
    options: {stop_time: 20 s, step: 0.5 s}

constraints:
  no_skid: {text: The tyres keep their grip., assert: brake_force <= grip * mass * gravity, owner: Safety, severity: fatal}
  light_discs: {text: The discs are light., assert: disc_mass <= max_disc_mass, owner: Ride}
  stops: {text: The car is at rest within 85 m., assert: "distance <= 85 [m] and speed_left <= 0.01 [m/s]", owner: Safety, after: [no_skid]}
  cool_discs: {text: The discs stay below 300 °C., assert: "disc_temperature <= 300 [degC]", owner: Thermal, after: [no_skid]}

examples:
  # These need no simulator, so they hold before the FMU is built.
  no_skid_boundary: {kind: boundary, constraint: no_skid, values: {brake_force: 15 kN}}
  no_skid_poison: {kind: poison, constraint: no_skid, values: {brake_force: 15.1 kN}}
  light_discs_boundary: {kind: boundary, constraint: light_discs, values: {disc_mass: 18 kg}}
  light_discs_poison: {kind: poison, constraint: light_discs, values: {disc_mass: 18.1 kg}}
