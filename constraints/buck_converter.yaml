# Ideal continuous-conduction buck equations. The switches and the derating curve are illustrative, not real parts.
format: 1
title: Buck converter
request: >
  Choose the switch, frequency, inductor and capacitor of a 5 V, 4 A supply that works from a
  9 to 18 V battery, with real component tolerances.

tables:
  bias_derating:
    text: The share of a ceramic capacitor's value that remains under DC bias.
    input: V
    output: "%"
    points: [[0, 100], [3.3, 80], [5, 62], [10, 30]]

catalogues:
  switches:
    units: {resistance: mohm, transition: ns, rating: V}
    items:
      small 20 V: {resistance: 18, transition: 6, rating: 20}
      fast 30 V: {resistance: 24, transition: 8, rating: 30}
      low-loss 40 V: {resistance: 9, transition: 22, rating: 40}

parameters:
  input_voltage: 13.5 V
  output_voltage: 5 V
  load_current: 4 A
  winding_resistance: {value: 2.5 mohm/µH, text: For inductors of this case size.}
  max_ripple: {value: 10 mV, negotiable: [10, 40], owner: Analogue, consequence: More noise in the sensor readings.}
  min_efficiency: {value: 95 %, negotiable: [90, 95], owner: Thermal, consequence: A warmer enclosure.}
  min_frequency: {value: 1.8 MHz, negotiable: [0.3, 1.8], owner: EMC, consequence: Switching falls in or below the AM band and needs a filter.}

variables:
  frequency: {unit: MHz, range: [0.2, 2.5], tolerance: 5 %}
  inductance: {unit: µH, range: [0.5, 15], tolerance: 20 %}
  capacitance: {unit: µF, choices: [10, 22, 47, 100], tolerance: 10 %}
  switch: {catalogue: switches}

cases:
  cranking: {values: {input_voltage: 9 V}}
  charging: {values: {input_voltage: 18 V}}

derived:
  duty: {formula: output_voltage / input_voltage, unit: "%"}
  ripple_current: {formula: output_voltage * (1 - duty) / (inductance * frequency), unit: A}
  ripple: {formula: ripple_current / (8 * frequency * capacitance * bias_derating(output_voltage)), unit: mV}
  conduction_loss: {formula: load_current^2 * (switch.resistance + winding_resistance * inductance), unit: W}
  switching_loss: {formula: input_voltage * load_current * switch.transition * frequency, unit: W}
  efficiency: {formula: 1 / (1 + (conduction_loss + switching_loss) / (output_voltage * load_current)), unit: "%"}

constraints:
  voltage_rating: {text: The switch survives the ringing., assert: switch.rating >= 1.5 * input_voltage, owner: Reliability, severity: fatal}
  current_ripple: {text: The inductor does not saturate., assert: ripple_current <= 0.4 * load_current, owner: Reliability}
  voltage_ripple: {text: The output is quiet., assert: ripple <= max_ripple, owner: Analogue}
  efficient: {text: Little power is lost., assert: efficiency >= min_efficiency, owner: Thermal}
  radio_band: {text: Switching stays above the AM band., assert: frequency >= min_frequency, owner: EMC}
  on_time: {text: The controller can make the shortest pulse., assert: "duty / frequency >= 80 [ns]", owner: Controls}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  voltage_rating_boundary: {kind: boundary, constraint: voltage_rating, values: {switch: fast 30 V}}
  voltage_rating_poison: {kind: poison, constraint: voltage_rating, values: {switch: small 20 V}}
  current_ripple_boundary: {kind: boundary, constraint: current_ripple, values: {inductance: 2.98 µH, frequency: 1 MHz}}
  current_ripple_poison: {kind: poison, constraint: current_ripple, values: {inductance: 2.96 µH, frequency: 1 MHz}}
  voltage_ripple_boundary: {kind: boundary, constraint: voltage_ripple, values: {inductance: 2.39 µH, frequency: 1 MHz, capacitance: 47 µF}}
  voltage_ripple_poison: {kind: poison, constraint: voltage_ripple, values: {inductance: 2.38 µH, frequency: 1 MHz, capacitance: 47 µF}}
  efficient_boundary: {kind: boundary, constraint: efficient, values: {switch: fast 30 V, inductance: 5 µH, frequency: 0.7 MHz}}
  efficient_poison: {kind: poison, constraint: efficient, values: {switch: fast 30 V, inductance: 7 µH, frequency: 0.7 MHz}}
  radio_band_boundary: {kind: boundary, constraint: radio_band, values: {frequency: 1.9 MHz}}
  radio_band_poison: {kind: poison, constraint: radio_band, values: {frequency: 1.89 MHz}}
  on_time_golden: {kind: golden, constraint: on_time, values: {frequency: 1 MHz}}
  on_time_poison: {kind: poison, constraint: on_time, values: {frequency: 2.5 MHz, output_voltage: 3.3 V}}
