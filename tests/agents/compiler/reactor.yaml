format: 1
title: Batch
parameters:
  relief_pressure: 10 bar
  onset_temperature: 135 degC
  设计压力: 1 MPa
variables:
  reactor_temperature: {unit: degC, range: [-50, 200]}
  jacket_temperature: {unit: degC, range: [-50, 200]}
  pressure: {unit: bar, range: [0, 20]}
  stirrer_speed: {unit: rpm, range: [0, 1000]}
  feed_rate: {unit: L/min, range: [0, 10]}
  hold_time: {unit: min, range: [0, 300]}
  oxygen: {unit: "%", range: [0, 21], label: 氧含量}
  NOx: {unit: ppm, range: [0, 1000]}
  pH: {range: [0, 14]}
  supply_current: {unit: A, range: [0, 10]}
  accuracy: {unit: mm, range: [0, 10]}
  反应温度: {unit: degC, range: [-50, 200]}
  夹套温度: {unit: degC, range: [-50, 200]}
  搅拌转速: {unit: rpm, range: [0, 1000]}
  保温时间: {unit: min, range: [0, 300]}
  进料速率: {unit: L/min, range: [0, 10]}
  釜内压力: {unit: MPa, range: [0, 2]}
constraints:
  placeholder: pH >= 0
