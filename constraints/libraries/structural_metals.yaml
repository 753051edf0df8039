# Typical handbook values, for illustration. Prices are invented. Use certified data for a real design.
format: 1
title: Structural metals
version: "1.0"

catalogues:
  metals:
    units: {modulus: GPa, strength: MPa, density: kg/m^3, price: EUR/kg}
    items:
      steel S235: {modulus: 210, strength: 235, density: 7850, price: 1.1}
      steel S355: {modulus: 210, strength: 355, density: 7850, price: 1.4}
      aluminium 6061-T6: {modulus: 69, strength: 240, density: 2700, price: 5}
      titanium Ti-6Al-4V: {modulus: 114, strength: 830, density: 4430, price: 45}
