format: 1
title: Cutting rolls
parameters: {budget: 6.33}
variables:
  n0_0:
    type: integer
    range: [0, 5]
  n0_1:
    type: integer
    range: [0, 5]
  n1_0:
    type: integer
    range: [0, 5]
  n1_1:
    type: integer
    range: [0, 5]
  m0:
    type: integer
    range: [0, 15]
  m1:
    type: integer
    range: [0, 15]
  y0:
    type: integer
    range: [0, 1]
  y1:
    type: integer
    range: [0, 1]
  blade:
    choices: [0.5, 1, 2]
derived: {cost: m0 + 0.1 * y0 + m1 + 0.2 * y1 + blade / 4}
constraints: {c1: m0 * n0_0 + m1 * n0_1 >= 12, c2: m0 * n1_0 + m1 * n1_1 >= 16, c3: 380 * n0_0 + 325 * n1_0 <= 1900, c4: 380
    * n0_0 + 325 * n1_0 >= 1650, c5: m0 <= 15 * y0, c6: 380 * n0_1 + 325 * n1_1 <= 1900, c7: 380 * n0_1 + 325 * n1_1 >= 1650,
  c8: m1 <= 15 * y1, c9: m0 + m1 >= 3 / blade + 1.5, c10: cost <= budget}
