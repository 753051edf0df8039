# The amplifier in the netlist is a one-pole model, not a real part. Gains are in decibels.
format: 1
title: Anti-alias filter (ngspice)
request: >
  Choose the resistors and capacitors of a low-pass filter that is flat to 1 kHz and 33 dB down
  at 10 kHz. ngspice checks each design, once you have trusted it.

parameters:
  pass_frequency: 1 kHz
  stop_frequency: 10 kHz
  min_resistance: {value: 4.7 kohm, negotiable: [1, 4.7], owner: Sensors, consequence: The sensor needs a buffer.}
  max_capacitance: {value: 47 nF, negotiable: [47, 100], owner: Layout, consequence: Larger capacitors take more board.}

variables:
  resistance: {unit: kohm, range: [1, 50]}
  feedback_capacitance: {unit: nF, range: [1, 100]}
  ground_capacitance: {unit: nF, choices: [2.2, 3.3, 4.7, 6.8, 10, 15, 22]}

simulators:
  spice:
    text: An AC sweep of the filter.
    command: [ngspice, -n, -b, simulators/sallen_key.cir]
    template: simulators/sallen_key.cir
    inputs: {resistance: ohm, feedback_capacitance: F, ground_capacitance: F, pass_frequency: Hz, stop_frequency: Hz}
    outputs:
      pass_gain: {pattern: '^pass_gain\s*=\s*(\S+)'}
      stop_gain: {pattern: '^stop_gain\s*=\s*(\S+)'}
      peak_gain: {pattern: '^peak_gain\s*=\s*(\S+)'}
    timeout: 30 s

constraints:
  light_load: {text: The filter does not load the sensor., assert: resistance >= min_resistance, owner: Sensors}
  small_parts: {text: The capacitors fit the board., assert: feedback_capacitance + ground_capacitance <= max_capacitance, owner: Layout}
  passband: {text: The signal loses at most 0.5 dB., assert: pass_gain >= -0.5, owner: Analogue, after: [light_load]}
  flatness: {text: The response peaks by at most 0.3 dB., assert: peak_gain <= 0.3, owner: Analogue, after: [light_load]}
  stopband: {text: Aliases are at least 33 dB down., assert: stop_gain <= -33, owner: Analogue, after: [light_load]}

examples:
  # These need no simulator, so they hold on a computer without ngspice.
  light_load_boundary: {kind: boundary, constraint: light_load, values: {resistance: 4.7 kohm}}
  light_load_poison: {kind: poison, constraint: light_load, values: {resistance: 4.6 kohm}}
  small_parts_boundary: {kind: boundary, constraint: small_parts, values: {feedback_capacitance: 37 nF, ground_capacitance: 10 nF}}
  small_parts_poison: {kind: poison, constraint: small_parts, values: {feedback_capacitance: 38 nF, ground_capacitance: 10 nF}}
