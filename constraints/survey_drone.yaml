format: 1
title: Survey drone, from a workbook
request: >
  Choose the propellers, motors and battery of a quadcopter that carries a LiDAR for 42 minutes.
  The model is an Excel workbook.

catalogues:
  cell_type:
    units: {cell_capacity: 1, cell_mass: 1, cell_max_current: 1}
    items:
      P42A: {cell_capacity: 4.2, cell_mass: 70, cell_max_current: 45}
      50S: {cell_capacity: 5, cell_mass: 72, cell_max_current: 25}
      M50LT: {cell_capacity: 4.9, cell_mass: 69, cell_max_current: 14}
      30Q: {cell_capacity: 3, cell_mass: 48, cell_max_current: 15}
  motor:
    units: {motor_mass: 1, motor_max_power: 1}
    items:
      MN4006: {motor_mass: 68, motor_max_power: 380}
      MN5008: {motor_mass: 135, motor_max_power: 720}
      MN501-S: {motor_mass: 170, motor_max_power: 1000}
      U8 II: {motor_mass: 272, motor_max_power: 1400}

parameters:
  endurance_limit:
    value: 42
    negotiable: [21, 42]
    owner: Operations
    consequence: Each flight covers less ground.
    label: Endurance limit (min)
    cell: Sizing!D55
  mtow_limit:
    value: 6
    negotiable: [6, 9]
    owner: Certification
    consequence: A heavier class of permit.
    label: MTOW limit (kg)
    cell: Sizing!D56
  wheelbase_limit:
    value: 0.8
    negotiable: [0.8, 1.2]
    owner: Airframe
    consequence: The arms must fold to fit the case.
    label: Wheelbase limit (m)
    cell: Sizing!D57
  motor_load_limit:
    value: 90
    negotiable: [90, 100]
    owner: Propulsion
    consequence: Less thrust is in hand for gusts.
    label: "Motor load limit (%)"
    cell: Sizing!D58
  cell_load_limit:
    value: 80
    negotiable: [80, 100]
    owner: Propulsion
    consequence: The cells age faster.
    label: "Cell load limit (%)"
    cell: Sizing!D59
  air_transport_energy_limit:
    value: 500
    negotiable: [500, 750]
    owner: Logistics
    consequence: The packs must travel by road.
    label: Air transport energy limit (Wh)
    cell: Sizing!D60
  usable_depth_of_discharge: {value: 80, label: "Usable depth of discharge (%)", cell: Sizing!B16}
  payload_mass: {value: 1.5, label: Payload mass (kg), cell: Sizing!B4}
  avionics_mass: {value: 0.35, label: Avionics mass (kg), cell: Sizing!B5}
  number_of_rotors: {value: 4, label: Number of rotors, cell: Sizing!B6}
  arm_linear_density: {value: 220, label: Arm linear density (g/m), cell: Sizing!B18}
  gravity: {value: 9.81, label: Gravity (m/s2), cell: Sizing!B19}
  figure_of_merit: {value: 0.65, label: Figure of merit, cell: Sizing!B14}
  drive_efficiency: {value: 82, label: "Drive efficiency (%)", cell: Sizing!B15}
  hotel_power: {value: 25, label: Hotel power (W), cell: Sizing!B17}

variables:
  prop_diameter:
    range: [12, 24]
    start: 18
    label: Prop diameter (in)
    cell: Sizing!B9
  cells_in_series:
    range: [6, 12]
    type: integer
    start: 6
    label: Cells in series
    cell: Sizing!B10
  cells_in_parallel:
    range: [1, 10]
    type: integer
    start: 4
    label: Cells in parallel
    cell: Sizing!B11
  cell_type:
    catalogue: cell_type
    start: P42A
    label: Cell type
    cell: Sizing!B12
  motor:
    catalogue: motor
    start: MN5008
    label: Motor
    cell: Sizing!B13

derived:
  cold_derating:
    formula: 90.4
    text: "Nothing that is varied reaches it, so it keeps the workbook's value."
    label: "Cold derating (%)"
    cell: Sizing!B33
  air_density:
    formula: 1.05902878815043
    text: "Nothing that is varied reaches it, so it keeps the workbook's value."
    label: Air density (kg/m3)
    cell: Sizing!B23
  pack_voltage: {formula: cells_in_series * 3.6, label: Pack voltage (V), cell: Sizing!B42}
  cell_capacity: {formula: cell_type.cell_capacity, label: Cell capacity (Ah), cell: Sizing!B27}
  pack_energy: {formula: pack_voltage * cells_in_parallel * cell_capacity, label: Pack energy (Wh), cell: Sizing!B43}
  usable_energy:
    formula: pack_energy * usable_depth_of_discharge / 100 * cold_derating / 100
    label: Usable energy (Wh)
    cell: Sizing!B44
  cell_mass: {formula: cell_type.cell_mass, label: Cell mass (g), cell: Sizing!B28}
  battery_mass:
    formula: cells_in_series * cells_in_parallel * cell_mass / 1000 * 1.12
    label: Battery mass (kg)
    cell: Sizing!B34
  prop_diameter_value: {formula: prop_diameter * 0.0254, label: Prop diameter (m), cell: Sizing!B24}
  wheelbase: {formula: 1.1 * prop_diameter_value / sin(pi / number_of_rotors), label: Distance across the rotors (m), cell: Sizing!B26}
  frame_mass:
    formula: "0.45 + number_of_rotors * wheelbase / 2 * arm_linear_density / 1000 + if(prop_diameter > 20, 0.15, 0)"
    label: Frame mass (kg)
    cell: Sizing!B35
  prop_mass: {formula: number_of_rotors * 0.00011 * prop_diameter^2, label: Prop mass (kg), cell: Sizing!B36}
  motor_mass: {formula: motor.motor_mass, label: Motor mass (g), cell: Sizing!B31}
  drive_mass: {formula: number_of_rotors * (motor_mass + 35) / 1000, label: Drive mass (kg), cell: Sizing!B37}
  take_off_mass:
    formula: payload_mass + avionics_mass + (battery_mass + frame_mass + prop_mass + drive_mass)
    label: Take-off mass (kg)
    cell: Sizing!B38
  weight: {formula: take_off_mass * gravity, label: Weight (N), cell: Sizing!B39}
  disc_area: {formula: number_of_rotors * pi * prop_diameter_value^2 / 4, label: Disc area (m2), cell: Sizing!B25}
  ideal_power: {formula: weight^1.5 / sqrt(2 * air_density * disc_area), label: Ideal power (W), cell: Sizing!B40}
  hover_power:
    formula: ideal_power / figure_of_merit / (drive_efficiency / 100) + hotel_power
    label: Hover power (W)
    cell: Sizing!B41
  endurance: {formula: usable_energy / hover_power * 60, label: Flight time (min), cell: Sizing!B45}
  endurance_value: {formula: endurance, label: Endurance (min), cell: Sizing!B55}
  MTOW: {formula: take_off_mass, label: MTOW (kg), cell: Sizing!B56}
  wheelbase_value: {formula: wheelbase, label: Wheelbase (m), cell: Sizing!B57}
  peak_power:
    formula: ideal_power * 1.8^1.5 / figure_of_merit / (drive_efficiency / 100)
    label: Peak power (W)
    cell: Sizing!B47
  motor_max_power: {formula: motor.motor_max_power, label: Motor max power (W), cell: Sizing!B32}
  motor_utilisation:
    formula: peak_power / number_of_rotors / motor_max_power * 100
    label: "Motor utilisation (%)"
    cell: Sizing!B49
  motor_load: {formula: motor_utilisation, label: "Motor load (%)", cell: Sizing!B58}
  peak_cell_current:
    formula: peak_power / pack_voltage / cells_in_parallel
    label: Peak cell current (A)
    cell: Sizing!B48
  cell_max_current: {formula: cell_type.cell_max_current, label: Cell max current (A), cell: Sizing!B29}
  cell_utilisation:
    formula: peak_cell_current / cell_max_current * 100
    label: "Cell utilisation (%)"
    cell: Sizing!B50
  cell_load: {formula: cell_utilisation, label: "Cell load (%)", cell: Sizing!B59}
  air_transport_energy: {formula: pack_energy, label: Air transport energy (Wh), cell: Sizing!B60}

constraints:
  endurance:
    assert: endurance_value >= endurance_limit
    text: One battery covers a whole survey.
    owner: Operations
    label: Endurance
    cell: Sizing!E55
  MTOW:
    assert: MTOW <= mtow_limit
    text: Take-off mass stays within the permit.
    owner: Certification
    label: MTOW
    cell: Sizing!E56
  wheelbase:
    assert: wheelbase_value <= wheelbase_limit
    text: The frame fits its transport case.
    owner: Airframe
    label: Wheelbase
    cell: Sizing!E57
  motor_load:
    assert: motor_load <= motor_load_limit
    text: The motors have power in hand.
    owner: Propulsion
    label: Motor load
    cell: Sizing!E58
  cell_load:
    assert: cell_load <= cell_load_limit
    text: The cells have current in hand.
    owner: Propulsion
    label: Cell load
    cell: Sizing!E59
  air_transport_energy:
    assert: air_transport_energy <= air_transport_energy_limit
    text: The battery may travel by air.
    owner: Logistics
    label: Air transport energy
    cell: Sizing!E60

examples:
  # Found by the solver on each side of each limit. They catch later edits, not mistakes in the physics.
  endurance_boundary: {kind: boundary, constraint: endurance, values: {cells_in_series: 7, cells_in_parallel: 7, cell_type: 50S, prop_diameter: 21, motor: MN5008}}
  endurance_poison: {kind: poison, constraint: endurance, values: {cells_in_series: 7, cells_in_parallel: 7, cell_type: 50S, prop_diameter: 20.9, motor: MN5008}}
  mtow_boundary: {kind: boundary, constraint: MTOW, values: {cells_in_series: 6, cells_in_parallel: 5, cell_type: P42A, prop_diameter: 20, motor: MN5008}}
  mtow_poison: {kind: poison, constraint: MTOW, values: {cells_in_series: 6, cells_in_parallel: 5, cell_type: P42A, prop_diameter: 20.1, motor: MN5008}}
  wheelbase_boundary: {kind: boundary, constraint: wheelbase, values: {prop_diameter: 20.2}}
  wheelbase_poison: {kind: poison, constraint: wheelbase, values: {prop_diameter: 20.3}}
  motor_load_boundary: {kind: boundary, constraint: motor_load, values: {cells_in_series: 7, cells_in_parallel: 8, cell_type: P42A, prop_diameter: 20, motor: MN5008}}
  motor_load_poison: {kind: poison, constraint: motor_load, values: {cells_in_series: 7, cells_in_parallel: 9, cell_type: P42A, prop_diameter: 20, motor: MN5008}}
  cell_load_boundary: {kind: boundary, constraint: cell_load, values: {cells_in_series: 6, cells_in_parallel: 2, cell_type: P42A, prop_diameter: 20, motor: MN5008}}
  cell_load_poison: {kind: poison, constraint: cell_load, values: {cells_in_series: 6, cells_in_parallel: 1, cell_type: P42A, prop_diameter: 20, motor: MN5008}}
  energy_boundary: {kind: boundary, constraint: air_transport_energy, values: {cells_in_series: 7, cells_in_parallel: 4, cell_type: P42A}}
  energy_poison: {kind: poison, constraint: air_transport_energy, values: {cells_in_series: 7, cells_in_parallel: 5, cell_type: P42A}}

workbook:
  path: workbooks/drone.xlsx
  sha256: e1770cc9116d8c0781361721b0d97c64bd13042ff306a2f2a275103859e8d1fa
  checks: endurance MTOW wheelbase motor_load cell_load air_transport_energy
  rows of Sizing: 1.acfzb.acfzb 3.w7ohs.nr3ox 4.jxl3v.p2pja 5.njjwa.rk2jh 6.icvcx.tfs6c 7.zhrqo.bmjsm 8.4u2u5.mfqsg 9.hnths.fs5fz 10.o5i4o.gsrox 11.btmio.nm7px 12.ioxwi.tvpd5 13.orenw.eq2kz 14.hi4jm.2noen 15.rtdfx.phu6b 16.gqhra.jghqk 17.ko5e2.bmgja 18.krcuo.ghpp3 19.mn3v3.tfx2h 21.4yhwb.3ebh3 22.axyom.sppgt 23.bqq26.mitd3 24.clouw.x22aq 25.o3rsa.zrpal 26.6sq3g.ivclm 27.dvayu.vaypd 28.bsr3t.jr6b4 29.vl6hn.pdjrp 30.oimy4.en2ev 31.b5gtn.rv4bm 32.nnolo.3ek3u 33.c7g4j.wswtg 34.ffcmd.e4dzk 35.tmhu5.ycxfx 36.646xm.w4vle 37.e4gio.ng7yi 38.clq5l.47mso 39.xau5k.vdrv6 40.vtdne.p4kqm 41.iz2vu.mxsgp 42.h3tdz.zaaqt 43.kctom.krnbf 44.zxobt.pe5e5 45.zimla.wutlt 46.sqx37.bk3dr 47.virdj.m4d2p 48.2qvqr.xkqgc 49.zjfh2.3bryf 50.tiwsy.mlkgo 51.ruxlj.3eloe 52.pmuw7.inm6u 54.qb6jj.sdafm 55.zimla.snuph 56.dck6m.tdm2t 57.6sq3g.pxkds 58.otzdh.sctg7 59.o4olz.tgvqk 60.atibk.et6lj
  columns of Sizing: 1.acfzb.vccrv 2.aakp7.3vydd 3.pb4a5.di2cr 4.h6har.g7j6p 5.5k6xe.55kzs 6.jcvoq.idorh
