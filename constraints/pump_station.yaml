# Textbook hydraulics. All figures are illustrative.
format: 1
title: Solar pump station
request: >
  Lift 40 m³ of water a day to a village tank with a solar pump. Size the tank, the pipe, the
  motor, the solar array, and a battery that runs the chlorinator and lights through the night.

parameters:
  demand: 40 m^3/day
  sun_hours: {value: 6 h/day, text: Full-sun hours in the worst month.}
  lift: 35 m
  pipe_length: 600 m
  friction_factor: 0.022
  density: 1000 kg/m^3
  g: 9.81 m/s^2
  reserve: 2 day
  pump_efficiency: 60 %
  station_load: {value: 400 W, negotiable: [200, 400], owner: Water board, consequence: Fewer lights at night.}
  irradiance: 1000 W/m^2
  panel_efficiency: 18 %
  night: 14 h
  battery_density: {value: 35 Wh/kg, negotiable: [35, 140], owner: Purchasing, consequence: Lithium cells in place of lead-acid.}
  shelf_rating: {value: 120 kg, negotiable: [120, 300], owner: Civil, consequence: A stronger shelf above the flood line.}

variables:
  bore: {unit: mm, range: [25, 150]}
  flow: {unit: L/s, range: [0.5, 3], start: 1}
  tank_diameter: {unit: m, range: [2, 10], start: 4}
  tank_height: {unit: m, range: [1, 6]}
  motor_power: {unit: kW, range: [0.2, 5], start: 0.5}
  array_area: {unit: m^2, range: [1, 30], start: 8}
  battery: {unit: kWh, range: [1, 12], start: 3}

derived:
  velocity: {formula: flow / (pi * bore^2 / 4), unit: m/s}
  head: {formula: lift + friction_factor * pipe_length / bore * velocity^2 / (2 * g), unit: m}
  storage: {formula: pi * tank_diameter^2 / 4 * tank_height, unit: m^3}
  shaft_power: {formula: density * g * flow * head / pump_efficiency, unit: kW}
  array_power: {formula: irradiance * panel_efficiency * array_area, unit: kW}
  battery_mass: {formula: battery / battery_density, unit: kg}

constraints:
  daily_supply: {text: A day's sun pumps a day's demand., assert: flow * sun_hours >= demand, owner: Water board}
  self_cleaning: {text: The water moves fast enough to carry silt., assert: "velocity >= 0.6 [m/s]", owner: Hydraulics}
  surge: {text: The water moves slowly enough to limit surge., assert: "velocity <= 1.5 [m/s]", owner: Hydraulics}
  cloudy_days: {text: The tank bridges the days without sun., assert: storage >= demand * reserve, owner: Water board}
  tank_stability: {text: The tank is squat enough to stand in wind., assert: tank_height <= 0.6 * tank_diameter, owner: Civil, severity: fatal}
  motor_rating: {text: The motor drives the pump with 15 % in hand., assert: motor_power >= 1.15 * shaft_power, owner: Electrical, severity: fatal}
  array_output: {text: The array runs the motor and the charger when hot and dusty., assert: "array_power >= 1.3 * motor_power + 1 [kW]", owner: Electrical}
  night_supply: {text: The battery lasts the night., assert: battery >= station_load * night, owner: Water board}
  shelf_load: {text: The shelf carries the battery., assert: battery_mass <= shelf_rating, owner: Civil}

tasks:
  tank: {title: Tank, variables: [tank_diameter, tank_height], outputs: [storage], constraints: [cloudy_days, tank_stability]}
  pipe: {title: Pipe, variables: [bore, flow], outputs: [velocity, head], constraints: [daily_supply, self_cleaning, surge]}
  drive: {title: Motor and array, variables: [motor_power, array_area], outputs: [shaft_power, array_power], constraints: [motor_rating, array_output]}
  night_power: {title: Night power, variables: [battery], outputs: [battery_mass], constraints: [night_supply, shelf_load], after: [tank, drive]}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  daily_supply_boundary: {kind: boundary, constraint: daily_supply, values: {flow: 1.86 L/s}}
  daily_supply_poison: {kind: poison, constraint: daily_supply, values: {flow: 1.85 L/s}}
  self_cleaning_boundary: {kind: boundary, constraint: self_cleaning, values: {flow: 1.18 L/s, bore: 50 mm}}
  self_cleaning_poison: {kind: poison, constraint: self_cleaning, values: {flow: 1.175 L/s, bore: 50 mm}}
  surge_boundary: {kind: boundary, constraint: surge, values: {flow: 3 L/s, bore: 50.5 mm}}
  surge_poison: {kind: poison, constraint: surge, values: {flow: 3 L/s, bore: 50.4 mm}}
  cloudy_days_boundary: {kind: boundary, constraint: cloudy_days, values: {tank_diameter: 5.05 m, tank_height: 4 m}}
  cloudy_days_poison: {kind: poison, constraint: cloudy_days, values: {tank_diameter: 5.04 m, tank_height: 4 m}}
  tank_stability_boundary: {kind: boundary, constraint: tank_stability, values: {tank_height: 3 m, tank_diameter: 5 m}}
  tank_stability_poison: {kind: poison, constraint: tank_stability, values: {tank_height: 3.0003 m, tank_diameter: 5 m}}
  motor_rating_boundary: {kind: boundary, constraint: motor_rating, values: {motor_power: 0.597 kW, flow: 0.9 L/s, bore: 90 mm}}
  motor_rating_poison: {kind: poison, constraint: motor_rating, values: {motor_power: 0.597 kW, flow: 0.9034 L/s, bore: 90 mm}}
  array_output_boundary: {kind: boundary, constraint: array_output, values: {array_area: 9 m^2, motor_power: 0.475 kW}}
  array_output_poison: {kind: poison, constraint: array_output, values: {array_area: 9 m^2, motor_power: 0.48 kW}}
  night_supply_boundary: {kind: boundary, constraint: night_supply, values: {battery: 5.6 kWh}}
  night_supply_poison: {kind: poison, constraint: night_supply, values: {battery: 5.58 kWh}}
  shelf_load_boundary: {kind: boundary, constraint: shelf_load, values: {battery: 4.2 kWh}}
  shelf_load_poison: {kind: poison, constraint: shelf_load, values: {battery: 4.22 kWh}}
