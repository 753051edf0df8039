"""Planted studies with many discrete variables, with settings and with unknowns."""

from decimal import Decimal
from fractions import Fraction

from tests.solver.planted import ITEMS, REAL, SECTIONS, Planted, Planter, planted
from tests.solver.problems import study_of


def _weighted(weights, texts):
    return " + ".join(f"{weight} * {text}" for weight, text in zip(weights, texts, strict=True))


class _Discrete:
    """Values are exact decimals, so the planted design can lie on its limits and be almost the only one."""

    def __init__(self, planter):
        self.planter, self.random, self.exact, self.wholes = planter, planter.random, {}, []
        for number in range(self.random.randint(6, 11)):
            self.declare(f"n{number}", "whole" if number < 4 else None)

    def declare(self, name, kind):
        pick, variables = self.random, self.planter.variables
        kind = kind or pick.choice(["whole", "whole", "choices", "catalogue", "switched"])
        if kind == "whole":
            low, high = pick.choice([(0, 1), (0, 1), (0, 4), (-3, 3), (0, 60)])
            variables[name], value = {"type": "integer", "range": [low, high]}, Decimal(pick.randint(low, high))
            self.wholes.append(name)
        elif kind == "choices":
            choices = sorted({self.planter.decimal(0.1, 6) for _ in range(5)})
            variables[name], value = {"choices": list(map(str, choices))}, pick.choice(choices)
        elif kind == "catalogue":
            variables[name], value = {"catalogue": "parts"}, pick.randrange(len(ITEMS))
            self.exact |= {
                f"{name}.{key}": Decimal(str(n)) for key, n in zip("pq", [*ITEMS.values()][value], strict=True)
            }
        else:
            switch, scale = pick.choice(self.wholes), Decimal(10) ** pick.randint(-9, 9)
            share = self.planter.decimal(0, 5) if self.exact[switch] > 0 else Decimal(0)
            variables[name], value = {"range": [0, str(1000 * scale)]}, share * scale
            self.exact[text := f"({name} / {scale:E})"] = share
            self.planter.constraints += [f"{text} <= 50 * {switch}"] if self.exact[switch] >= 0 else []
        if kind in ("whole", "choices"):
            self.exact[name] = value
        self.planter.design[name] = Fraction(value)

    def total(self):
        pick, terms = self.random, {}
        for text in pick.sample(list(self.exact), pick.randint(3, 6)):
            other = pick.choice(list(self.exact))
            product = pick.random() < 0.12
            terms[f"{text} * {other}" if product else text] = self.exact[text] * (self.exact[other] if product else 1)
        weights = [Decimal(pick.randint(-40, 60)) / pick.choice([1, 1, 10]) for _ in terms]
        return _weighted(weights, terms), sum(w * value for w, value in zip(weights, terms.values(), strict=True))

    def satisfied(self):
        (text, value), sign = self.total(), self.random.choice([1, -1])
        if self.random.random() < 0.15:
            return f"{text} == {value:f}"
        spare = self.random.choice([0, Decimal("0.01"), 1]) if "/" not in text else Decimal("0.01")
        return f"{text} {'<=' if sign > 0 else '>='} {value + sign * spare:f}"

    def conflict(self):
        """The first three hold for some fractional values."""
        pick = self.random
        weights = [pick.randint(1, 5) for _ in self.wholes]
        count, (f, a), (g, b) = _weighted(weights, self.wholes), self.total(), self.total()
        level = sum(weight * self.exact[name] for weight, name in zip(weights, self.wholes, strict=True))
        first, second, third = self.wholes[:3]
        pairs = [(first, second), (second, third), (first, third)]
        return pick.choice(
            [
                [f"0.3 * ({count}) == 0.3 * {level} + 0.1"],
                [
                    f"{count} + {f} >= {level + a:f} + 0.2",
                    f"{f} <= {a:f}",
                    f"{count} + {g} <= {level + b:f} + 0.9",
                    f"{g} >= {b:f}",
                ],
                [f"{x} + {y} <= {self.exact[x] + self.exact[y] + 1}" for x, y in pairs]
                + [f"{first} + {second} + {third} >= {sum(self.exact[x] for x in self.wholes[:3])} + 1.1"],
                [f"{f} <= {a:f}", f"{g} <= {b:f}", f"2 * ({f}) + 3 * ({g}) >= {2 * a + 3 * b:f} + 0.001"],
            ]
        )


def _with_integers(planter, paradox):
    discrete = _Discrete(planter)
    constraints = [discrete.satisfied() for _ in range(planter.random.randint(4, 9))]
    return planter.constraints + constraints + (discrete.conflict() if paradox else []), {}


def _with_a_setting(planter, paradox):
    """The setting must follow the load from case to case. In the paradox, one load is beyond its reach."""
    pick, (text, value) = planter.random, planter.formula(2)
    whole = pick.random() < 0.3
    planter.variables["s"] = {"range": [1, 5], "per_case": True} | ({"type": "integer"} if whole else {})
    settings = {
        name: Decimal(pick.randint(1, 5)) if whole else planter.decimal(1, 5) for name in ("s", "s@hot", "s@cold")
    }
    planter.design |= {name: Fraction(setting) for name, setting in settings.items()}
    power, limit = pick.randint(1, 3), REAL.nstr(abs(value) * 1.001, 8)
    nominal, hot, cold = (setting**power for setting in settings.values())
    cold = 5**power * Decimal("1.01") if paradox else cold
    constraints = [planter.satisfied(), f"abs({text}) <= {limit}", f"s^{power} <= 1.01 * load"]
    constraints.append(f"s^{power} * abs({text}) >= 0.998 * load * {limit}")
    cases = {name: {"values": {"load": str(load)}} for name, load in (("hot", hot), ("cold", cold))}
    return constraints, {"parameters": {"load": str(nominal)}, "cases": cases}


def _with_an_unknown(planter, paradox):
    """Its equation rises with it, so there is one root, and that rises with the other side."""
    pick, (text, value) = planter.random, planter.formula(2)
    left, rising = pick.choice([("w^3 + w", lambda w: w**3 + w), ("w + 2 * atan(w)", lambda w: w + 2 * REAL.atan(w))])
    root = REAL.findroot(
        lambda w: rising(w) - value, (-2e4, 2e4), solver="bisect", tol=1e-40, maxsteps=200, verify=False
    )
    planter.atoms.append(("w", root))
    constraints = [planter.satisfied() for _ in range(pick.randint(1, 2))]
    constraints.append(f"w >= {REAL.nstr(root - abs(root) / 1000, 8)}")
    if paradox:
        constraints.append(f"{text} <= {REAL.nstr(rising(root - abs(root) / 100), 8)}")
    return constraints, {"unknowns": {"w": {"range": [-20000, 20000], "equation": f"{left} == {text}"}}}


_BUILDERS = {"Many integers": _with_integers, "A setting": _with_a_setting, "An unknown": _with_an_unknown}
KINDS = ("Formulas", "Many integers", "Formulas", "A setting", "An unknown")


def kind_of(seed):
    return KINDS[seed // 2 % len(KINDS)]


def planted_machine(seed):
    """Even seeds give a study with a design, and odd seeds a paradox."""
    if kind_of(seed) not in _BUILDERS:
        return planted(seed)
    planter = Planter(seed, 0 if kind_of(seed) == "Many integers" else 3)
    constraints, sections = _BUILDERS[kind_of(seed)](planter, seed % 2)
    planter.random.shuffle(constraints)
    study = study_of(planter.variables, constraints, **SECTIONS, **sections)
    return Planted(study, "paradox" if seed % 2 else "feasible", planter.design)
