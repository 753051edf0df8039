# A plate-fin heat sink with laminar flat-plate convection. The fan curve, losses and limits are illustrative.
format: 1
title: Inverter heat sink
request: >
  Size a fan-cooled heat sink that keeps a 120 W power module below its rated junction
  temperature, on a hot day and at altitude, without too much noise.

tables:
  fan_noise:
    text: Sound level against air speed between the fins.
    input: m/s
    output: dBA
    points: [[1, 22], [2, 28], [4, 38], [6, 46], [8, 52]]

parameters:
  loss: {value: 120 W, tolerance: 5 %}
  ambient: 25 degC
  air_density: 1.18 kg/m^3
  air_viscosity: 1.85e-5 Pa*s
  air_conductivity: 0.026 W/(m*K)
  air_heat_capacity: 1007 J/(kg*K)
  module_resistance: {value: 0.3 K/W, tolerance: 10 %, text: From the junction to the sink.}
  base_width: 100 mm
  fin_thickness: 1.2 mm
  fin_efficiency: 85 %
  aluminium_density: 2700 kg/m^3
  max_junction: {value: 125 degC, negotiable: [125, 150], owner: Reliability, consequence: A shorter life.}
  max_noise: {value: 42 dBA, negotiable: [42, 52], owner: Product, consequence: Audible in a quiet room.}
  max_mass: {value: 600 g, negotiable: [600, 1200], owner: Mechanics}

variables:
  length: {unit: mm, range: [60, 200]}
  air_speed: {unit: m/s, range: [1, 8]}
  fin_height: {unit: mm, range: [15, 60]}
  fins: {type: integer, range: [6, 30]}

cases:
  hot_day: {values: {ambient: 50 degC, air_density: 1.09 kg/m^3}}
  altitude: {text: 3000 m above the sea., values: {ambient: 35 degC, air_density: 0.79 kg/m^3}}

derived:
  gap: {formula: (base_width - fins * fin_thickness) / (fins - 1), unit: mm}
  reynolds: air_density * air_speed * length / air_viscosity
  convection: {formula: 0.664 * sqrt(reynolds) * 0.71^(1/3) * air_conductivity / length, unit: W/(m^2*K)}
  air_flow: {formula: air_density * air_speed * (base_width - fins * fin_thickness) * fin_height, unit: g/s}
  sink_resistance:
    formula: 1 / (convection * fin_efficiency * 2 * fins * fin_height * length) + 1 / (2 * air_flow * air_heat_capacity)
    unit: K/W
  junction: {formula: ambient + loss * (module_resistance + sink_resistance), unit: degC}
  mass: {formula: "aluminium_density * length * (fins * fin_thickness * fin_height + base_width * 6 [mm])", unit: g}

constraints:
  junction_limit: {text: The junction stays within its rating., assert: junction <= max_junction, owner: Reliability}
  quiet: {text: The fan is quiet enough., assert: fan_noise(air_speed) <= max_noise, owner: Product}
  light: {text: The board can carry the sink., assert: mass <= max_mass, owner: Mechanics}
  dust: {text: The gaps are wide enough not to clog., assert: "gap >= 3 [mm]", owner: Service}
  extrudable: {text: The die can form the fins., assert: fin_height <= 14 * gap, owner: Manufacturing}

objective: {minimise: mass, unit: g}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  golden: {kind: golden, values: {length: 121.9 mm, air_speed: 3.75 m/s, fin_height: 46.3 mm, fins: 22}}
  junction_limit_boundary: {kind: boundary, constraint: junction_limit, values: {air_speed: 3.75 m/s, length: 121.9 mm, fins: 22, fin_height: 46.3 mm}}
  junction_limit_poison: {kind: poison, constraint: junction_limit, values: {air_speed: 3.7 m/s, length: 121.9 mm, fins: 22, fin_height: 46.3 mm}}
  quiet_boundary: {kind: boundary, constraint: quiet, values: {air_speed: 4.95 m/s}}
  quiet_poison: {kind: poison, constraint: quiet, values: {air_speed: 5.002 m/s}}
  light_boundary: {kind: boundary, constraint: light, values: {length: 121.9 mm, fins: 22, fin_height: 46.3 mm}}
  light_poison: {kind: poison, constraint: light, values: {length: 122 mm, fins: 22, fin_height: 46.3 mm}}
  dust_boundary: {kind: boundary, constraint: dust, values: {fins: 24}}
  dust_poison: {kind: poison, constraint: dust, values: {fins: 25}}
  extrudable_boundary: {kind: boundary, constraint: extrudable, values: {fin_height: 49 mm, fins: 22}}
  extrudable_poison: {kind: poison, constraint: extrudable, values: {fin_height: 49.2 mm, fins: 22}}
