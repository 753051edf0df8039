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

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  golden: {kind: golden, values: {span: 2.44 m, cruise_speed: 19.16 m/s, mass: 7.29 kg, chord: 0.3044 m, thickness: 12 %, aileron_area: 0.088 m^2, spar_diameter: 30 mm, spar_wall: 1.7 mm, tail_arm: 0.915 m, tailplane_area: 0.189 m^2, tailplane_span: 0.8 m, fin_area: 0.099 m^2, boom_diameter: 20 mm, pod_diameter: 0.2129 m, pod_length: 0.865 m, propeller_diameter: 0.32 m, propeller_speed: 8000 rpm, motor_power: 760 W, battery_mass: 2.303 kg, cell: lithium-ion power, cable_area: 4 mm^2, parachute_area: 6.6 m^2}}
  take_off_mass_boundary: {kind: boundary, constraint: take_off_mass, values: {mass: 8.98 kg}}
  take_off_mass_poison: {kind: poison, constraint: take_off_mass, values: {mass: 9.002 kg}}
  mass_closure_boundary: {kind: boundary, constraint: mass_closure, values: {span: 2.4 m, chord: 0.3 m, spar_diameter: 30 mm, spar_wall: 1.8 mm, tailplane_area: 0.189 m^2, fin_area: 0.099 m^2, boom_diameter: 20 mm, tail_arm: 0.915 m, motor_power: 760 W, propeller_diameter: 0.32 m, cable_area: 4 mm^2, battery_mass: 2.303 kg, pod_diameter: 0.2129 m, pod_length: 0.865 m, parachute_area: 6.6 m^2, mass: 7.29 kg}}
  mass_closure_poison: {kind: poison, constraint: mass_closure, values: {span: 2.4 m, chord: 0.3 m, spar_diameter: 30 mm, spar_wall: 1.9 mm, tailplane_area: 0.189 m^2, fin_area: 0.099 m^2, boom_diameter: 20 mm, tail_arm: 0.915 m, motor_power: 760 W, propeller_diameter: 0.32 m, cable_area: 4 mm^2, battery_mass: 2.303 kg, pod_diameter: 0.2129 m, pod_length: 0.865 m, parachute_area: 6.6 m^2, mass: 7.29 kg}}
  packs_away_boundary: {kind: boundary, constraint: packs_away, values: {span: 3.2 m}}
  packs_away_poison: {kind: poison, constraint: packs_away, values: {span: 3.21 m}}
  slow_launch_boundary: {kind: boundary, constraint: slow_launch, values: {mass: 8.85 kg, span: 2.44 m, chord: 0.3044 m}}
  slow_launch_poison: {kind: poison, constraint: slow_launch, values: {mass: 8.9 kg, span: 2.44 m, chord: 0.3044 m}}
  stall_margin_boundary: {kind: boundary, constraint: stall_margin, values: {cruise_speed: 17 m/s, mass: 9 kg, span: 2.44 m, chord: 0.3044 m}}
  stall_margin_poison: {kind: poison, constraint: stall_margin, values: {cruise_speed: 17 m/s, mass: 9.05 kg, span: 2.44 m, chord: 0.3044 m}}
  headwind_boundary: {kind: boundary, constraint: headwind, values: {cruise_speed: 16.05 m/s}}
  headwind_poison: {kind: poison, constraint: headwind, values: {cruise_speed: 15.997 m/s}}
  sharp_images_boundary: {kind: boundary, constraint: sharp_images, values: {cruise_speed: 24 m/s}}
  sharp_images_poison: {kind: poison, constraint: sharp_images, values: {cruise_speed: 24.1 m/s}}
  efficient_lift_boundary: {kind: boundary, constraint: efficient_lift, values: {mass: 6.6 kg, cruise_speed: 20 m/s, span: 2.48 m, chord: 0.3044 m}}
  efficient_lift_poison: {kind: poison, constraint: efficient_lift, values: {mass: 6.6 kg, cruise_speed: 20 m/s, span: 2.49 m, chord: 0.3044 m}}
  reynolds_number_boundary: {kind: boundary, constraint: reynolds_number, values: {cruise_speed: 15 m/s, chord: 0.234 m}}
  reynolds_number_poison: {kind: poison, constraint: reynolds_number, values: {cruise_speed: 15 m/s, chord: 0.232 m}}
  slender_wing_boundary: {kind: boundary, constraint: slender_wing, values: {span: 2.14 m, chord: 0.3044 m}}
  slender_wing_poison: {kind: poison, constraint: slender_wing, values: {span: 2.13 m, chord: 0.3044 m}}
  flutter_boundary: {kind: boundary, constraint: flutter, values: {span: 4 m, chord: 0.25 m}}
  flutter_poison: {kind: poison, constraint: flutter, values: {span: 4 m, chord: 0.249 m}}
  gust_response_boundary: {kind: boundary, constraint: gust_response, values: {mass: 6 kg, span: 2.81 m, chord: 0.3044 m}}
  gust_response_poison: {kind: poison, constraint: gust_response, values: {mass: 6 kg, span: 2.82 m, chord: 0.3044 m}}
  roll_control_boundary: {kind: boundary, constraint: roll_control, values: {aileron_area: 0.05 m^2, span: 2.73 m, chord: 0.3044 m}}
  roll_control_poison: {kind: poison, constraint: roll_control, values: {aileron_area: 0.05 m^2, span: 2.74 m, chord: 0.3044 m}}
  aileron_fit_boundary: {kind: boundary, constraint: aileron_fit, values: {aileron_area: 0.089 m^2, span: 2.44 m, chord: 0.3044 m}}
  aileron_fit_poison: {kind: poison, constraint: aileron_fit, values: {aileron_area: 0.0895 m^2, span: 2.44 m, chord: 0.3044 m}}
  spar_strength_limit_boundary: {kind: boundary, constraint: spar_strength_limit, values: {mass: 10 kg, span: 3 m, spar_diameter: 20.35 mm, spar_wall: 1.7 mm}}
  spar_strength_limit_poison: {kind: poison, constraint: spar_strength_limit, values: {mass: 10 kg, span: 3 m, spar_diameter: 20.3 mm, spar_wall: 1.7 mm}}
  spar_stiffness_boundary: {kind: boundary, constraint: spar_stiffness, values: {mass: 20 kg, span: 2 m, spar_diameter: 20 mm, spar_wall: 1.45 mm}}
  spar_stiffness_poison: {kind: poison, constraint: spar_stiffness, values: {mass: 20 kg, span: 2 m, spar_diameter: 20 mm, spar_wall: 1.44 mm}}
  spar_fit_boundary: {kind: boundary, constraint: spar_fit, values: {spar_diameter: 30 mm, thickness: 11.6 %, chord: 0.3044 m}}
  spar_fit_poison: {kind: poison, constraint: spar_fit, values: {spar_diameter: 30 mm, thickness: 11.55 %, chord: 0.3044 m}}
  spar_buckling_boundary: {kind: boundary, constraint: spar_buckling, values: {spar_diameter: 40 mm, spar_wall: 1.005 mm}}
  spar_buckling_poison: {kind: poison, constraint: spar_buckling, values: {spar_diameter: 40 mm, spar_wall: 0.9999 mm}}
  pitch_stability_boundary: {kind: boundary, constraint: pitch_stability, values: {tailplane_area: 0.1115 m^2, tail_arm: 0.915 m, span: 2.44 m, chord: 0.3044 m}}
  pitch_stability_poison: {kind: poison, constraint: pitch_stability, values: {tailplane_area: 0.111 m^2, tail_arm: 0.915 m, span: 2.44 m, chord: 0.3044 m}}
  pitch_agility_boundary: {kind: boundary, constraint: pitch_agility, values: {tailplane_area: 0.197 m^2, tail_arm: 0.915 m, span: 2.44 m, chord: 0.3044 m}}
  pitch_agility_poison: {kind: poison, constraint: pitch_agility, values: {tailplane_area: 0.198 m^2, tail_arm: 0.915 m, span: 2.44 m, chord: 0.3044 m}}
  yaw_stability_boundary: {kind: boundary, constraint: yaw_stability, values: {fin_area: 0.07 m^2, tail_arm: 0.8 m, span: 2.71 m, chord: 0.3044 m}}
  yaw_stability_poison: {kind: poison, constraint: yaw_stability, values: {fin_area: 0.07 m^2, tail_arm: 0.8 m, span: 2.715 m, chord: 0.3044 m}}
  spiral_stability_boundary: {kind: boundary, constraint: spiral_stability, values: {fin_area: 0.099 m^2, tail_arm: 0.915 m, span: 2.44 m, chord: 0.3044 m}}
  spiral_stability_poison: {kind: poison, constraint: spiral_stability, values: {fin_area: 0.0995 m^2, tail_arm: 0.915 m, span: 2.44 m, chord: 0.3044 m}}
  tail_stalls_last_boundary: {kind: boundary, constraint: tail_stalls_last, values: {tailplane_span: 0.9 m, tailplane_area: 0.2 m^2, span: 2.06 m, chord: 0.3044 m}}
  tail_stalls_last_poison: {kind: poison, constraint: tail_stalls_last, values: {tailplane_span: 0.9 m, tailplane_area: 0.2 m^2, span: 2.05 m, chord: 0.3044 m}}
  tail_efficiency_boundary: {kind: boundary, constraint: tail_efficiency, values: {tailplane_span: 0.78 m, tailplane_area: 0.202 m^2}}
  tail_efficiency_poison: {kind: poison, constraint: tail_efficiency, values: {tailplane_span: 0.78 m, tailplane_area: 0.203 m^2}}
  tail_clear_boundary: {kind: boundary, constraint: tail_clear, values: {tail_arm: 0.915 m, chord: 0.3044 m}}
  tail_clear_poison: {kind: poison, constraint: tail_clear, values: {tail_arm: 0.91 m, chord: 0.3044 m}}
  boom_stiffness_boundary: {kind: boundary, constraint: boom_stiffness, values: {tail_arm: 1 m, boom_diameter: 18.2 mm}}
  boom_stiffness_poison: {kind: poison, constraint: boom_stiffness, values: {tail_arm: 1 m, boom_diameter: 18.1 mm}}
  overall_length_boundary: {kind: boundary, constraint: overall_length, values: {tail_arm: 1.23 m, pod_length: 0.94 m}}
  overall_length_poison: {kind: poison, constraint: overall_length, values: {tail_arm: 1.23 m, pod_length: 0.95 m}}
  camera_fit_boundary: {kind: boundary, constraint: camera_fit, values: {pod_diameter: 0.14 m}}
  camera_fit_poison: {kind: poison, constraint: camera_fit, values: {pod_diameter: 0.1395 m}}
  pod_volume_boundary: {kind: boundary, constraint: pod_volume, values: {pod_diameter: 0.15576 m, pod_length: 0.669 m, battery_mass: 2.74 kg, parachute_area: 7.9 m^2}}
  pod_volume_poison: {kind: poison, constraint: pod_volume, values: {pod_diameter: 0.15576 m, pod_length: 0.669 m, battery_mass: 2.74 kg, parachute_area: 8.02 m^2}}
  pod_shape_boundary: {kind: boundary, constraint: pod_shape, values: {pod_length: 0.858 m, pod_diameter: 0.214 m}}
  pod_shape_poison: {kind: poison, constraint: pod_shape, values: {pod_length: 0.858 m, pod_diameter: 0.215 m}}
  climb_boundary: {kind: boundary, constraint: climb, values: {motor_power: 560 W, cruise_speed: 20 m/s, thickness: 10 %, span: 2 m, chord: 0.3 m, tailplane_area: 0.2 m^2, fin_area: 0.1 m^2, pod_diameter: 0.2 m, pod_length: 0.9 m, mass: 8 kg}}
  climb_poison: {kind: poison, constraint: climb, values: {motor_power: 560 W, cruise_speed: 20 m/s, thickness: 10 %, span: 2 m, chord: 0.3 m, tailplane_area: 0.2 m^2, fin_area: 0.1 m^2, pod_diameter: 0.2 m, pod_length: 0.9 m, mass: 8.05 kg}}
  launch_thrust_boundary: {kind: boundary, constraint: launch_thrust, values: {propeller_diameter: 0.318 m, motor_power: 760 W, mass: 7.29 kg}}
  launch_thrust_poison: {kind: poison, constraint: launch_thrust, values: {propeller_diameter: 0.315 m, motor_power: 760 W, mass: 7.29 kg}}
  tip_noise_boundary: {kind: boundary, constraint: tip_noise, values: {propeller_speed: 8140 rpm, propeller_diameter: 0.328 m}}
  tip_noise_poison: {kind: poison, constraint: tip_noise, values: {propeller_speed: 8140 rpm, propeller_diameter: 0.33 m}}
  propeller_match_boundary: {kind: boundary, constraint: propeller_match, values: {cruise_speed: 18.6 m/s, propeller_speed: 8300 rpm, propeller_diameter: 0.336 m}}
  propeller_match_poison: {kind: poison, constraint: propeller_match, values: {cruise_speed: 18.6 m/s, propeller_speed: 8300 rpm, propeller_diameter: 0.337 m}}
  hand_clearance_boundary: {kind: boundary, constraint: hand_clearance, values: {propeller_diameter: 0.45 m}}
  hand_clearance_poison: {kind: poison, constraint: hand_clearance, values: {propeller_diameter: 0.452 m}}
  flight_time_boundary: {kind: boundary, constraint: flight_time, values: {battery_mass: 2.303 kg, cell: lithium-ion power, cruise_speed: 19.16 m/s, thickness: 12 %, span: 2.44 m, chord: 0.3044 m, tailplane_area: 0.189 m^2, fin_area: 0.099 m^2, pod_diameter: 0.2129 m, pod_length: 0.865 m, mass: 7.29 kg}}
  flight_time_poison: {kind: poison, constraint: flight_time, values: {battery_mass: 2.296 kg, cell: lithium-ion power, cruise_speed: 19.16 m/s, thickness: 12 %, span: 2.44 m, chord: 0.3044 m, tailplane_area: 0.189 m^2, fin_area: 0.099 m^2, pod_diameter: 0.2129 m, pod_length: 0.865 m, mass: 7.29 kg}}
  battery_power_boundary: {kind: boundary, constraint: battery_power, values: {battery_mass: 1.28 kg, cell: lithium-ion power, motor_power: 760 W}}
  battery_power_poison: {kind: poison, constraint: battery_power, values: {battery_mass: 1.275 kg, cell: lithium-ion power, motor_power: 760 W}}
  cable_heating_boundary: {kind: boundary, constraint: cable_heating, values: {motor_power: 885 W, cable_area: 4 mm^2}}
  cable_heating_poison: {kind: poison, constraint: cable_heating, values: {motor_power: 890 W, cable_area: 4 mm^2}}
  balance_boundary: {kind: boundary, constraint: balance, values: {battery_mass: 3 kg, mass: 6.7 kg}}
  balance_poison: {kind: poison, constraint: balance, values: {battery_mass: 3 kg, mass: 6.65 kg}}
  soft_landing_boundary: {kind: boundary, constraint: soft_landing, values: {mass: 15.6 kg, parachute_area: 6.6 m^2}}
  soft_landing_poison: {kind: poison, constraint: soft_landing, values: {mass: 15.8 kg, parachute_area: 6.6 m^2}}
  impact_energy_boundary: {kind: boundary, constraint: impact_energy, values: {mass: 10 kg, parachute_area: 5.3 m^2}}
  impact_energy_poison: {kind: poison, constraint: impact_energy, values: {mass: 10 kg, parachute_area: 5.28 m^2}}
