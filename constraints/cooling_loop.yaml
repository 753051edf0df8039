# Textbook hydraulics. All figures are illustrative.
format: 1
title: Glycol cooling loop
request: >
  Size three pipe runs so that a variable-speed pump serves a cold start and turndown, within its
  motor's rating and the budget.

sets:
  run: [suction, supply, drain]

functions:
  area(d): pi * d^2 / 4

parameters:
  flow: 30 m^3/h
  density: 1050 kg/m^3
  viscosity: 3 mPa*s
  roughness: 0.045 mm
  g: 9.81 m/s^2
  lift: 14 m
  length[run]: {values: [12, 140, 160], unit: m}
  fittings[run]: {values: [3, 14, 9], text: The sum of the loss coefficients of a run's bends and valves.}
  max_power: {value: 3 kW, negotiable: [3, 7.5], owner: Electrical, consequence: A larger motor and its cable.}
  budget: {value: 19500 EUR, negotiable: [19500, 30000], owner: Finance, consequence: More is spent on pipe.}

tables:
  efficiency:
    inputs: [rpm, m^3/h]
    output: "%"
    rows: [1200, 2100, 3000]
    columns: [10, 20, 30, 40]
    values:
      - [60, 68, 50, 30]
      - [45, 66, 73, 66]
      - [36, 57, 70, 75]

catalogues:
  pipes:
    units: {bore: mm, price: EUR/m}
    items:
      DN50: {bore: 52.5, price: 38}
      DN65: {bore: 62.7, price: 49}
      DN80: {bore: 77.9, price: 61}
      DN100: {bore: 102.3, price: 84}
      DN125: {bore: 128.2, price: 112}

variables:
  pipe[run]: {catalogue: pipes}
  speed: {unit: rpm, range: [1200, 3000], per_case: true, text: The drive sets it for each case.}

unknowns:
  friction[r in run]:
    text: Colebrook's equation.
    range: [0.008, 0.1]
    equation: 1 / sqrt(friction[r]) == -2 * log10(roughness / (3.7 * pipe[r].bore) + 2.51 / (reynolds[r] * sqrt(friction[r])))

derived:
  velocity[r in run]: {formula: "flow / area(pipe[r].bore)", unit: m/s}
  reynolds[r in run]: density * velocity[r] * pipe[r].bore / viscosity
  loss[r in run]: {formula: "(friction[r] * length[r] / pipe[r].bore + fittings[r]) * velocity[r]^2 / (2 * g)", unit: m}
  system_head: {formula: "lift + sum(loss[r] for r in run)", unit: m}
  pump_head: {formula: "46 [m] * (speed / 2900 [rpm])^2 - 8 [m] * (flow / 30 [m^3/h])^2", unit: m}
  power: {formula: "density * g * flow * pump_head / efficiency(speed, flow)", unit: kW}
  cost: {formula: "sum(length[r] * pipe[r].price for r in run)", unit: EUR}

constraints:
  scouring[r in run]: {text: The glycol moves fast enough to carry air and dirt along., assert: "velocity[r] >= 0.6 [m/s]", owner: Process}
  duty: {text: The pump delivers the flow with little throttling., assert: "system_head <= pump_head <= system_head + 0.5 [m]", owner: Process, severity: fatal}
  motor: {text: The motor is not overloaded., assert: power <= max_power, owner: Electrical}
  affordable: {text: The pipe is within the budget., assert: cost <= budget, owner: Finance}

cases:
  cold_start: {text: Thick glycol on a winter morning., values: {viscosity: 12 mPa*s}}
  turndown: {text: The least cooling demand., values: {flow: 18 m^3/h}}

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  scouring_suction_golden: {kind: golden, constraint: "scouring[suction]", values: {"pipe[suction]": DN80}}
  scouring_suction_boundary: {kind: boundary, constraint: "scouring[suction]", values: {"pipe[suction]": DN100}}
  scouring_suction_poison: {kind: poison, constraint: "scouring[suction]", values: {"pipe[suction]": DN125}}
  scouring_supply_golden: {kind: golden, constraint: "scouring[supply]", values: {"pipe[supply]": DN80}}
  scouring_supply_boundary: {kind: boundary, constraint: "scouring[supply]", values: {"pipe[supply]": DN100}}
  scouring_supply_poison: {kind: poison, constraint: "scouring[supply]", values: {"pipe[supply]": DN125}}
  scouring_drain_golden: {kind: golden, constraint: "scouring[drain]", values: {"pipe[drain]": DN80}}
  scouring_drain_boundary: {kind: boundary, constraint: "scouring[drain]", values: {"pipe[drain]": DN100}}
  scouring_drain_poison: {kind: poison, constraint: "scouring[drain]", values: {"pipe[drain]": DN125}}
  duty_golden: {kind: golden, constraint: duty, values: {"pipe[suction]": DN80, "pipe[supply]": DN80, "pipe[drain]": DN100, speed: 2500 rpm, speed@cold_start: 2619 rpm, speed@turndown: 2000 rpm}}
  duty_boundary: {kind: boundary, constraint: duty, values: {"pipe[suction]": DN80, "pipe[supply]": DN80, "pipe[drain]": DN100, speed: 2500 rpm, speed@cold_start: 2619 rpm, speed@turndown: 2000 rpm}}
  duty_poison: {kind: poison, constraint: duty, values: {"pipe[suction]": DN100, "pipe[supply]": DN80, "pipe[drain]": DN100, speed: 2500 rpm, speed@cold_start: 2619 rpm, speed@turndown: 2000 rpm}}
  motor_golden: {kind: golden, constraint: motor, values: {speed: 2000 rpm, speed@cold_start: 2000 rpm, speed@turndown: 2000 rpm}}
  motor_boundary: {kind: boundary, constraint: motor, values: {speed: 2458 rpm, speed@cold_start: 2000 rpm, speed@turndown: 2000 rpm}}
  motor_poison: {kind: poison, constraint: motor, values: {speed: 2460 rpm, speed@cold_start: 2000 rpm, speed@turndown: 2000 rpm}}
  affordable_golden: {kind: golden, constraint: affordable, values: {"pipe[suction]": DN80, "pipe[supply]": DN80, "pipe[drain]": DN80}}
  affordable_boundary: {kind: boundary, constraint: affordable, values: {"pipe[suction]": DN65, "pipe[supply]": DN65, "pipe[drain]": DN80}}
  affordable_poison: {kind: poison, constraint: affordable, values: {"pipe[suction]": DN65, "pipe[supply]": DN65, "pipe[drain]": DN100}}
