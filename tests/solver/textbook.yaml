# Well-known test problems, written from memory under their usual names, so do not cite them as the originals.
# tests/benchmarks/scip.py compares the verdicts on both sides of each optimum with SCIP's.
# A range `x1..x3` covers x1, x2 and x3.
g01:
  optimum: -15
  ranges: {x1..x9: [0, 1], x10..x12: [0, 100], x13: [0, 1]}
  minimise: 5*(x1+x2+x3+x4) - 5*(x1^2+x2^2+x3^2+x4^2) - (x5+x6+x7+x8+x9+x10+x11+x12+x13)
  subject to: [2*x1+2*x2+x10+x11 <= 10, 2*x1+2*x3+x10+x12 <= 10, 2*x2+2*x3+x11+x12 <= 10, x10 <= 8*x1, x11 <= 8*x2,
    x12 <= 8*x3, x10 <= 2*x4+x5, x11 <= 2*x6+x7, x12 <= 2*x8+x9]
g03:
  optimum: -1
  ranges: {x1..x6: [0, 1]}
  minimise: -216*x1*x2*x3*x4*x5*x6
  subject to: [x1^2+x2^2+x3^2+x4^2+x5^2+x6^2 == 1]
g05:
  optimum: 5126.4981
  ranges: {x1..x2: [0, 1200], x3..x4: [-0.55, 0.55]}
  minimise: 3*x1 + 0.000001*x1^3 + 2*x2 + 0.000002/3*x2^3
  subject to: [x3 - x4 <= 0.55, x4 - x3 <= 0.55, 1000*sin(-x3-0.25) + 1000*sin(-x4-0.25) + 894.8 == x1,
    1000*sin(x3-0.25) + 1000*sin(x3-x4-0.25) + 894.8 == x2, 1000*sin(x4-0.25) + 1000*sin(x4-x3-0.25) + 1294.8 == 0]
g06:
  optimum: -6961.81388
  ranges: {x1: [13, 100], x2: [0, 100]}
  minimise: (x1-10)^3 + (x2-20)^3
  subject to: [(x1-5)^2 + (x2-5)^2 >= 100, (x1-6)^2 + (x2-5)^2 <= 82.81]
g08:
  optimum: -0.095825
  ranges: {x1..x2: [0, 10]}
  minimise: -sin(2*pi*x1)^3 * sin(2*pi*x2) / (x1^3 * (x1+x2))
  subject to: [x1^2 - x2 + 1 <= 0, 1 - x1 + (x2-4)^2 <= 0]
g11:
  optimum: 0.75
  ranges: {x1..x2: [-1, 1]}
  minimise: x1^2 + (x2-1)^2
  subject to: [x2 == x1^2]
g13:
  optimum: 0.0539498
  ranges: {x1..x2: [-2.3, 2.3], x3..x5: [-3.2, 3.2]}
  minimise: exp(x1*x2*x3*x4*x5)
  subject to: [x1^2+x2^2+x3^2+x4^2+x5^2 == 10, x2*x3 == 5*x4*x5, x1^3 + x2^3 + 1 == 0]
g15:
  optimum: 961.715172
  ranges: {x1..x3: [0, 10]}
  minimise: 1000 - x1^2 - 2*x2^2 - x3^2 - x1*x2 - x1*x3
  subject to: [x1^2+x2^2+x3^2 == 25, 8*x1+14*x2+7*x3 == 56]
g24:
  optimum: -5.50801327
  ranges: {x1: [0, 3], x2: [0, 4]}
  minimise: -x1 - x2
  subject to: [x2 <= 2*x1^4 - 8*x1^3 + 8*x1^2 + 2, x2 <= 4*x1^4 - 32*x1^3 + 88*x1^2 - 96*x1 + 36]
hs005:
  optimum: -1.913223
  ranges: {x1: [-1.5, 4], x2: [-3, 3]}
  minimise: sin(x1+x2) + (x1-x2)^2 - 1.5*x1 + 2.5*x2 + 1
hs009:
  optimum: -0.5
  ranges: {x1..x2: [-20, 20]}
  minimise: sin(pi*x1/12) * cos(pi*x2/16)
  subject to: [4*x1 == 3*x2]
hs056:
  optimum: -3.456
  ranges: {x1..x3: [0, 5], x4..x7: [0, 1.6]}
  minimise: -x1*x2*x3
  subject to: [x1 == 4.2*sin(x4)^2, x2 == 4.2*sin(x5)^2, x3 == 4.2*sin(x6)^2, x1+2*x2+2*x3 == 7.2*sin(x7)^2]
hs071:
  optimum: 17.0140173
  ranges: {x1..x4: [1, 5]}
  minimise: x1*x4*(x1+x2+x3) + x3
  subject to: [x1*x2*x3*x4 >= 25, x1^2+x2^2+x3^2+x4^2 == 40]
hs077:
  optimum: 0.24150513
  ranges: {x1..x5: [-5, 5]}
  minimise: (x1-1)^2 + (x1-x2)^2 + (x3-1)^2 + (x4-1)^4 + (x5-1)^6
  subject to: [x1^2*x4 + sin(x4-x5) == 2*sqrt(2), x2 + x3^4*x4^2 == 8 + sqrt(2)]
hs079:
  optimum: 0.0787768
  ranges: {x1..x5: [-5, 5]}
  minimise: (x1-1)^2 + (x1-x2)^2 + (x2-x3)^2 + (x3-x4)^4 + (x4-x5)^4
  subject to: [x1 + x2^2 + x3^3 == 2 + 3*sqrt(2), x2 - x3^2 + x4 == 2*sqrt(2) - 2, x1*x5 == 2]
hs104:
  optimum: 3.9511634
  ranges: {x1..x8: [0.1, 10]}
  minimise: 0.4*x1^0.67*x7^-0.67 + 0.4*x2^0.67*x8^-0.67 + 10 - x1 - x2
  subject to: [0.0588*x5*x7 + 0.1*x1 <= 1, 0.0588*x6*x8 + 0.1*x1 + 0.1*x2 <= 1,
    4*x3/x5 + 2*x3^-0.71/x5 + 0.0588*x3^-1.3*x7 <= 1, 4*x4/x6 + 2*x4^-0.71/x6 + 0.0588*x4^-1.3*x8 <= 1]
entropy:
  optimum: -1.407606
  ranges: {x1..x3: [1.0e-6, 1]}
  minimise: x1*ln(x1) + x2*(ln(x2) - 1) + x3*(ln(x3) + 1)
  subject to: [x1 + x2 + x3 == 1]
pooling:
  optimum: -400
  ranges: {x1..x6: [0, 300], x7: [1, 3]}
  minimise: 6*x1 + 16*x2 + 10*(x5+x6) - 9*(x3+x5) - 15*(x4+x6)
  subject to: [x1+x2 == x3+x4, x7*(x3+x4) == 3*x1+x2, x3+x5 <= 100, x4+x6 <= 200, x7*x3+2*x5 <= 2.5*(x3+x5),
    x7*x4+2*x6 <= 1.5*(x4+x6)]
cantilever:
  optimum: 1.339956
  ranges: {x1..x5: [0.01, 100]}
  minimise: 0.0624*(x1+x2+x3+x4+x5)
  subject to: [61/x1^3 + 37/x2^3 + 19/x3^3 + 7/x4^3 + 1/x5^3 <= 1]
i_beam:
  optimum: 0.0130741
  ranges: {x1: [10, 80], x2: [10, 50], x3..x4: [0.9, 5]}
  minimise: 5000 / (x3*(x1-2*x4)^3/12 + x2*x4^3/6 + 2*x2*x4*((x1-x4)/2)^2)
  subject to: [2*x2*x4 + x3*(x1-2*x4) <= 300]
gear_train:
  optimum: 2.700857e-12
  whole: true
  ranges: {x1..x4: [12, 60]}
  minimise: (1/6.931 - x1*x2/(x3*x4))^2
camel:
  optimum: -1.0316285
  ranges: {x1: [-3, 3], x2: [-2, 2]}
  minimise: 4*x1^2 - 2.1*x1^4 + x1^6/3 + x1*x2 - 4*x2^2 + 4*x2^4
branin:
  optimum: 0.397887
  ranges: {x1: [-5, 10], x2: [0, 15]}
  minimise: (x2 - 5.1/(4*pi^2)*x1^2 + 5/pi*x1 - 6)^2 + 10*(1 - 1/(8*pi))*cos(x1) + 10
goldstein_price:
  optimum: 3
  ranges: {x1..x2: [-2, 2]}
  minimise: (1 + (x1+x2+1)^2*(19-14*x1+3*x1^2-14*x2+6*x1*x2+3*x2^2)) * (30 + (2*x1-3*x2)^2*(18-32*x1+12*x1^2+48*x2-36*x1*x2+27*x2^2))
bird:
  optimum: -106.7645367
  ranges: {x1: [-10, 0], x2: [-6.5, 0]}
  minimise: sin(x2)*exp((1-cos(x1))^2) + cos(x1)*exp((1-sin(x2))^2) + (x1-x2)^2
  subject to: [(x1+5)^2 + (x2+5)^2 <= 25]
eggholder:
  optimum: -959.6407
  ranges: {x1..x2: [-512, 512]}
  minimise: -(x2+47)*sin(sqrt(abs(x1/2+x2+47))) - x1*sin(sqrt(abs(x1-x2-47)))
three_link_arm:
  optimum: 2.046764
  ranges: {x1..x3: [-3, 3]}
  minimise: x1^2 + x2^2 + x3^2
  subject to: [cos(x1) + 0.8*cos(x1+x2) + 0.5*cos(x1+x2+x3) == 1.2, sin(x1) + 0.8*sin(x1+x2) + 0.5*sin(x1+x2+x3) == 1.1]
projectile:
  optimum: 34.59231
  ranges: {x1: [1, 100], x2: [0.05, 1.5], x3: [0, 20]}
  minimise: x1
  subject to: [x1*cos(x2)*x3 == 100, x1*sin(x2)*x3 - 4.905*x3^2 == 20]
gutter:
  optimum: -129.9038
  ranges: {x1..x2: [0, 30], x3: [0, 1.57]}
  minimise: -(x1 + x2*cos(x3)) * x2*sin(x3)
  subject to: [x1 + 2*x2 == 30]
