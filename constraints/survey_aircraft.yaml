# Conceptual sizing with textbook relations: a parabolic drag polar, a tube spar, actuator-disc
# propulsion and tail volume coefficients. Every coefficient, cell and curve is illustrative.
format: 1
title: Electric survey aircraft
request: >
  Size a fixed-wing electric aircraft that carries a 1.5 kg camera for 90 minutes, from a
  mountain site and with an aged battery too, and that packs into a car.

tables:
  cell_capacity:
    text: Usable share of the rated energy against cell temperature.
    input: degC
    output: "%"
    points: [[-20, 60], [0, 82], [20, 100], [45, 100]]

catalogues:
  cells:
    units: {energy: Wh/kg, power: W/kg}
    items:
      lithium polymer: {energy: 150, power: 1500}
      lithium-ion power: {energy: 190, power: 700}
      lithium-ion energy: {energy: 230, power: 280}

parameters:
  payload: {value: 1.5 kg, negotiable: [0.8, 1.5], owner: Survey, consequence: A smaller camera.}
  endurance: {value: 90 min, negotiable: [45, 90], owner: Survey, consequence: More flights for each site.}
  max_mass: {value: 9 kg, negotiable: [9, 20], owner: Operations, consequence: Too heavy to launch by hand.}
  max_span: {value: 3.2 m, negotiable: [3.2, 4], owner: Operations, consequence: The wing needs a third joint.}
  max_stall_speed: {value: 13 m/s, negotiable: [13, 17], owner: Operations}
  air_density: 1.225 kg/m^3
  air_viscosity: 1.8e-5 Pa*s
  cell_temperature: 20 degC
  battery_health: 100 %
  g: 9.81 m/s^2
  max_lift: 1.35
  load_factor: 4
  spar_strength: 400 MPa
  spar_modulus: 90 GPa
  carbon_density: 1550 kg/m^3
  skin_density: 0.9 kg/m^2
  drive_efficiency: 62 %
  avionics_power: 15 W
  avionics_mass: 0.5 kg

variables:
  span: {unit: m, range: [1.5, 4]}
  cruise_speed: {unit: m/s, range: [12, 30]}
  mass: {unit: kg, range: [4, 20], text: The take-off mass that everything is sized for.}
  chord: {unit: m, range: [0.15, 0.5]}
  thickness: {unit: "%", range: [8, 16], text: Of the wing section.}
  aileron_area: {unit: m^2, range: [0.01, 0.2]}
  spar_diameter: {unit: mm, range: [12, 50]}
  spar_wall: {unit: mm, range: [0.5, 3]}
  tail_arm: {unit: m, range: [0.5, 1.8]}
  tailplane_area: {unit: m^2, range: [0.03, 0.4]}
  tailplane_span: {unit: m, range: [0.3, 1.2]}
  fin_area: {unit: m^2, range: [0.02, 0.3]}
  boom_diameter: {unit: mm, range: [10, 40]}
  pod_diameter: {unit: m, range: [0.1, 0.3]}
  pod_length: {unit: m, range: [0.4, 1.2]}
  propeller_diameter: {unit: m, range: [0.2, 0.6]}
  propeller_speed: {unit: rpm, range: [3000, 12000]}
  motor_power: {unit: W, range: [200, 2000]}
  battery_mass: {unit: kg, range: [0.5, 8]}
  cell: {catalogue: cells}
  cable_area: {unit: mm^2, choices: [1.5, 2.5, 4, 6]}
  parachute_area: {unit: m^2, range: [1, 12]}

cases:
  mountain: {text: 2000 m above the sea in winter., values: {air_density: 1.03 kg/m^3, cell_temperature: 10 degC}}
  end_of_life: {values: {battery_health: 85 %}}

derived:
  weight: {formula: mass * g, unit: N}
  wing_area: {formula: span * chord, unit: m^2}
  aspect_ratio: span / chord
  pressure: {formula: air_density * cruise_speed^2 / 2, unit: Pa}
  lift_coefficient: weight / (pressure * wing_area)
  stall_speed: {formula: sqrt(2 * weight / (air_density * wing_area * max_lift)), unit: m/s}
  drag_area: {formula: 0.011 * (1 + 2 * thickness) * wing_area + 0.012 * (tailplane_area + fin_area) + 0.02 * pod_diameter * pod_length + 0.1 * pod_diameter^2, unit: m^2}
  drag: {formula: pressure * drag_area + weight^2 / (pressure * pi * 0.85 * span^2), unit: N}
  spar_inertia: {formula: pi * spar_diameter^3 * spar_wall / 8, unit: mm^4}
  spar_stress: {formula: load_factor * weight * span / 8 * spar_diameter / (2 * spar_inertia), unit: MPa}
  tip_deflection: {formula: weight * span^3 / (128 * spar_modulus * spar_inertia), unit: mm}
  wing_mass: {formula: skin_density * wing_area + carbon_density * pi * spar_diameter * spar_wall * span, unit: kg}
  tailplane_volume: tailplane_area * tail_arm / (wing_area * chord)
  fin_volume: fin_area * tail_arm / (wing_area * span)
  tail_mass: {formula: "skin_density * (tailplane_area + fin_area) + carbon_density * pi * boom_diameter * 1 [mm] * tail_arm", unit: kg}
  cruise_power: {formula: drag * cruise_speed / drive_efficiency + avionics_power, unit: W}
  climb_power: {formula: "cruise_power + weight * 2.5 [m/s] / drive_efficiency", unit: W}
  static_thrust: {formula: (pi / 2 * air_density * propeller_diameter^2 * (0.5 * motor_power)^2)^(1/3), unit: N}
  advance_ratio: cruise_speed * 1 [rev] / (propeller_speed * propeller_diameter)
  drive_mass: {formula: "motor_power / 3000 [W/kg] + 0.2 [kg/m] * propeller_diameter + 8960 [kg/m^3] * cable_area * 1.5 [m]", unit: kg}
  energy: {formula: battery_mass * cell.energy * battery_health * cell_capacity(cell_temperature), unit: Wh}
  pod_mass: {formula: skin_density * pi * pod_diameter * pod_length, unit: kg}
  descent_speed: {formula: sqrt(2 * weight / (air_density * 1.5 * parachute_area)), unit: m/s}
  built_mass: {formula: "payload + avionics_mass + wing_mass + tail_mass + drive_mass + battery_mass + pod_mass + 0.07 [kg/m^2] * parachute_area", unit: kg}

constraints:
  take_off_mass: {text: One person can launch it., assert: mass <= max_mass, owner: Operations}
  mass_closure: {text: The parts weigh no more than it is sized for., assert: built_mass <= mass, owner: Systems, severity: fatal}
  packs_away: {text: The wing fits in the car., assert: span <= max_span, owner: Operations}
  slow_launch: {text: It flies at launch speed., assert: stall_speed <= max_stall_speed, owner: Operations}
  stall_margin: {text: It cruises well above the stall., assert: cruise_speed >= 1.3 * stall_speed, owner: Aerodynamics, severity: fatal}
  headwind: {text: It makes way against the wind., assert: "cruise_speed >= 16 [m/s]", owner: Survey}
  sharp_images: {text: The images do not blur., assert: "cruise_speed <= 24 [m/s]", owner: Survey}
  efficient_lift: {text: The wing works within its low-drag range., assert: 0.35 <= lift_coefficient <= 0.85, owner: Aerodynamics}
  reynolds_number: {text: The flow stays attached., assert: air_density * cruise_speed * chord / air_viscosity >= 200000, owner: Aerodynamics}
  slender_wing: {text: The wing is slender enough for the drag model., assert: aspect_ratio >= 7, owner: Aerodynamics}
  flutter: {text: The wing is not so slender that it flutters., assert: aspect_ratio <= 16, owner: Structures, severity: fatal}
  gust_response: {text: The wing loading is high enough for gusts., assert: "mass / wing_area >= 7 [kg/m^2]", owner: Survey}
  roll_control: {text: The ailerons give enough roll., assert: aileron_area >= 0.06 * wing_area, owner: Controls}
  aileron_fit: {text: The ailerons fit behind the spar., assert: aileron_area <= 0.12 * wing_area, owner: Structures}
  spar_strength_limit: {text: The spar carries the manoeuvre load., assert: spar_stress <= spar_strength / 1.5, owner: Structures, severity: fatal}
  spar_stiffness: {text: The wing bends little in cruise., assert: tip_deflection <= 0.015 * span, owner: Structures}
  spar_fit: {text: The spar fits inside the wing., assert: spar_diameter <= 0.85 * thickness * chord, owner: Structures}
  spar_buckling: {text: The spar wall does not buckle., assert: spar_diameter <= 40 * spar_wall, owner: Structures, severity: fatal}
  pitch_stability: {text: The tailplane holds it steady in pitch., assert: tailplane_volume >= 0.45, owner: Controls, severity: fatal}
  pitch_agility: {text: It is not sluggish in pitch., assert: tailplane_volume <= 0.8, owner: Controls}
  yaw_stability: {text: The fin holds it steady in yaw., assert: fin_volume >= 0.025, owner: Controls, severity: fatal}
  spiral_stability: {text: The fin is not so large that it spirals., assert: fin_volume <= 0.05, owner: Controls}
  tail_stalls_last: {text: The tailplane stalls after the wing., assert: tailplane_span^2 / tailplane_area <= 0.6 * aspect_ratio, owner: Aerodynamics}
  tail_efficiency: {text: The tailplane is slender enough to work., assert: tailplane_span^2 / tailplane_area >= 3, owner: Aerodynamics}
  tail_clear: {text: The tail is clear of the wing's wake., assert: tail_arm >= 3 * chord, owner: Aerodynamics}
  boom_stiffness: {text: The boom is stiff enough., assert: tail_arm <= 55 * boom_diameter, owner: Structures}
  overall_length: {text: The fuselage fits in the car., assert: "tail_arm + pod_length / 2 <= 1.7 [m]", owner: Operations}
  camera_fit: {text: The camera fits the pod., assert: "pod_diameter >= 0.14 [m]", owner: Survey}
  pod_volume: {text: The pod holds the camera and battery and parachute., assert: "0.5 * pod_diameter^2 * pod_length >= 4 [L] + battery_mass / 1.6 [kg/L] + 0.3 [mm] * parachute_area", owner: Systems}
  pod_shape: {text: The pod is streamlined., assert: pod_length >= 4 * pod_diameter, owner: Aerodynamics}
  climb: {text: It climbs at 2.5 m/s., assert: motor_power >= climb_power, owner: Propulsion}
  launch_thrust: {text: It accelerates away from the hand., assert: static_thrust >= 0.4 * weight, owner: Propulsion}
  tip_noise: {text: The propeller tips are quiet., assert: "propeller_speed * propeller_diameter / 2 <= 140 [m/s]", owner: Operations}
  propeller_match: {text: The propeller works near its best point., assert: 0.4 <= advance_ratio <= 0.8, owner: Propulsion}
  hand_clearance: {text: The propeller clears the launcher's arm., assert: "propeller_diameter <= 0.45 [m]", owner: Safety, severity: fatal}
  flight_time: {text: The battery lasts the survey with 15 % in reserve., assert: 0.85 * energy >= cruise_power * endurance, owner: Survey}
  battery_power: {text: The cells can feed the motor., assert: battery_mass * cell.power * battery_health >= motor_power, owner: Electrical, severity: fatal}
  cable_heating: {text: The cables stay cool., assert: "motor_power / 22.2 [V] <= 10 [A/mm^2] * cable_area", owner: Electrical}
  balance: {text: The battery can be placed to balance it., assert: battery_mass <= 0.45 * mass, owner: Systems}
  soft_landing: {text: The parachute lands it gently., assert: "descent_speed <= 5.5 [m/s]", owner: Safety}
  impact_energy: {text: A descent is survivable for a bystander., assert: "mass * descent_speed^2 / 2 <= 120 [J]", owner: Safety, severity: fatal}

tasks:
  mission: {title: Mission, variables: [mass, cruise_speed], outputs: [weight, pressure], constraints: [take_off_mass, headwind, sharp_images]}
  airframe: {title: Airframe}
  wing:
    title: Wing
    parent: airframe
    variables: [span, chord, thickness, aileron_area]
    outputs: [wing_area, aspect_ratio, lift_coefficient, stall_speed]
    constraints: [packs_away, slow_launch, stall_margin, efficient_lift, reynolds_number, slender_wing, flutter, gust_response, roll_control, aileron_fit]
  spar:
    title: Spar
    parent: airframe
    variables: [spar_diameter, spar_wall]
    outputs: [spar_inertia, spar_stress, tip_deflection, wing_mass]
    constraints: [spar_strength_limit, spar_stiffness, spar_fit, spar_buckling]
  tail:
    title: Tail
    parent: airframe
    variables: [tail_arm, tailplane_area, tailplane_span, fin_area, boom_diameter]
    outputs: [tailplane_volume, fin_volume, tail_mass]
    constraints: [pitch_stability, pitch_agility, yaw_stability, spiral_stability, tail_stalls_last, tail_efficiency, tail_clear, boom_stiffness]
  pod:
    title: Pod
    parent: airframe
    variables: [pod_diameter, pod_length]
    outputs: [pod_mass, drag_area, drag]
    constraints: [overall_length, camera_fit, pod_shape]
  power: {title: Power}
  propulsion:
    title: Propulsion
    parent: power
    variables: [propeller_diameter, propeller_speed, motor_power, cable_area]
    outputs: [cruise_power, climb_power, static_thrust, advance_ratio, drive_mass]
    constraints: [climb, launch_thrust, tip_noise, propeller_match, hand_clearance, cable_heating]
  battery:
    title: Battery
    parent: power
    variables: [battery_mass, cell]
    outputs: [energy]
    constraints: [flight_time, battery_power, balance]
  recovery: {title: Recovery, variables: [parachute_area], outputs: [descent_speed], constraints: [soft_landing, impact_energy]}
  closure: {title: Mass and volume, outputs: [built_mass], constraints: [mass_closure, pod_volume]}
