"""Seeded discrete design problems of the usual kinds. Each returns variables, constraints and a cost to minimise."""

import itertools
import random
from functools import partial

from tests.solver.problems import Problem, study_of

SWITCH = {"type": "integer", "range": [0, 1]}


def whole(low, high):
    return {"type": "integer", "range": [low, high]}


def total(parts):
    return " + ".join(parts)


def knapsacks(pick, size):
    names = [f"x{i}" for i in range(3 * size)]
    weights = [[pick.randint(5, 99) for _ in names] for _ in range(3)]
    rows = [f"{total(f'{w} * {x}' for w, x in zip(row, names, strict=True))} >= {sum(row) // 4}" for row in weights]
    costs = [sum(column) // 3 + pick.randint(1, 40) for column in zip(*weights, strict=True)]
    return dict.fromkeys(names, SWITCH), rows, total(f"{c} * {x}" for c, x in zip(costs, names, strict=True))


def depots(pick, size):
    sites, customers = range(size), range(2 * size)
    needs = [pick.randint(5, 35) for _ in customers]
    variables = {f"y{i}": SWITCH for i in sites} | {f"x{i}_{j}": [0, 100] for i in sites for j in customers}
    rows = [f"{total(f'x{i}_{j}' for i in sites)} == {needs[j]}" for j in customers]
    rows += [f"{total(f'x{i}_{j}' for j in customers)} <= {pick.randint(70, 160)} * y{i}" for i in sites]
    cost = [f"{pick.randint(200, 600)} * y{i}" for i in sites]
    return variables, rows, total(cost + [f"{pick.uniform(1, 12):.2f} * x{i}_{j}" for i in sites for j in customers])


def lots(pick, size):
    variables, rows, cost, weeks = {}, [], [], range(size + 2)
    for item, week in itertools.product(range(3), weeks):
        x, s, y = (f"{letter}{item}_{week}" for letter in "xsy")
        variables |= {x: [0, 10000], s: [0, 10000], y: SWITCH}
        before = f"s{item}_{week - 1} + " if week else ""
        rows += [f"{before}{x} - {s} == {pick.randint(10, 80)}", f"{x} <= 1000 * {y}"]
        cost += [f"{pick.randint(100, 300)} * {y}", f"{1 + item / 2} * {s}"]
    return variables, rows + [f"{total(f'x{item}_{week}' for item in range(3))} <= 260" for week in weeks], total(cost)


def assignment(pick, size):
    lines, jobs = range(4), range(2 * size)
    rows = [f"{total(f'x{i}_{j}' for i in lines)} == 1" for j in jobs]
    rows += [f"{total(f'{pick.randint(5, 25)} * x{i}_{j}' for j in jobs)} <= {7 * size}" for i in lines]
    names = [f"x{i}_{j}" for i in lines for j in jobs]
    return dict.fromkeys(names, SWITCH), rows, total(f"{pick.randint(10, 50)} * {x}" for x in names)


def layout(pick, size):
    """Rooms of given areas that must not overlap, in a hall of least perimeter."""
    rooms = range(size // 2)
    variables, rows = {"length": [1, 40], "width": [1, 40]}, []
    for i in rooms:
        variables |= {f"x{i}": [0, 39], f"y{i}": [0, 39], f"l{i}": [1, 40], f"w{i}": [1, 40]}
        rows += [f"{pick.randint(20, 60)} / l{i} <= w{i}", f"x{i} + l{i} <= length", f"y{i} + w{i} <= width"]
    for i, j in itertools.combinations(rooms, 2):
        ways = [(p, q, a, b) for p, q in ("xl", "yw") for a, b in ((i, j), (j, i))]
        variables |= {f"{p}{a}_{b}": SWITCH for p, _, a, b in ways}
        rows += [f"{p}{a} + {q}{a} <= {p}{b} + 80 * (1 - {p}{a}_{b})" for p, q, a, b in ways]
        rows.append(f"{total(f'{p}{a}_{b}' for p, _, a, b in ways)} == 1")
    return variables, rows, "2 * length + 2 * width"


def generators(pick, size):
    variables, rows, cost, units, hours = {}, [], [], range(size), range(3)
    for unit in units:
        most, fixed, slope, bend = (
            pick.randint(60, 200),
            pick.randint(100, 500),
            pick.randint(8, 20),
            pick.randint(1, 9),
        )
        for hour in hours:
            p, on = f"p{unit}_{hour}", f"on{unit}_{hour}"
            variables |= {p: [0, most], on: SWITCH}
            rows += [f"{p} <= {most} * {on}", f"{p} >= {most // 4} * {on}"]
            rows += [f"{p} - p{unit}_{hour - 1} <= {most // 2}"] if hour else []
            cost.append(f"{fixed} * {on} + {slope} * {p} + 0.0{bend} * {p}^2")
    rows += [f"{total(f'p{unit}_{hour}' for unit in units)} == {size * pick.randint(35, 60)}" for hour in hours]
    return variables, rows, total(cost)


def trim(pick, size):
    """Patterns for cutting rolls, and how often each is used."""
    kinds = range(size // 2)
    widths = [pick.randrange(280, 460, 5) for _ in kinds]
    variables = {f"n{i}_{j}": whole(0, 5) for i in kinds for j in kinds}
    variables |= {f"m{j}": whole(0, 15) for j in kinds} | {f"y{j}": SWITCH for j in kinds}
    rows = [f"{total(f'm{j} * n{i}_{j}' for j in kinds)} >= {pick.randint(6, 16)}" for i in kinds]
    for j in kinds:
        used = total(f"{widths[i]} * n{i}_{j}" for i in kinds)
        rows += [f"{used} <= 1900", f"{used} >= 1650", f"m{j} <= 15 * y{j}"]
    return variables, rows, total(f"m{j} + 0.{j + 1} * y{j}" for j in kinds)


def pools(pick, size):
    """Feeds are blended in two tanks, through pipes that each cost something to build."""
    feeds, tanks, products = range(size // 2), range(2), range(3)
    sulphur = [1 + 3 * i / len(feeds) for i in feeds]
    pipes = [f"f{i}_{k}" for i in feeds for k in tanks] + [f"g{k}_{j}" for k in tanks for j in products]
    variables = {p: [0, 200] for p in pipes} | {f"{p}_built": SWITCH for p in pipes} | {f"q{k}": [1, 4] for k in tanks}
    rows = [f"{pipe} <= 200 * {pipe}_built" for pipe in pipes]
    for k in tanks:
        rows.append(f"{total(f'f{i}_{k}' for i in feeds)} == {total(f'g{k}_{j}' for j in products)}")
        brought = total(f"{sulphur[i]:.2f} * f{i}_{k}" for i in feeds)
        rows.append(f"{brought} == {total(f'q{k} * g{k}_{j}' for j in products)}")
    for j in products:
        need = pick.randint(40, 90)
        rows += [f"g0_{j} + g1_{j} == {need}", f"q0 * g0_{j} + q1 * g1_{j} <= {pick.uniform(1.3, 3):.1f} * {need}"]
    cost = [f"{16 - 3 * sulphur[i] + pick.random():.1f} * (f{i}_0 + f{i}_1)" for i in feeds]
    return variables, rows, total(cost + [f"{pick.randint(20, 90)} * {pipe}_built" for pipe in pipes])


def redundancy(pick, size):
    """Stages in series, each with some spares in parallel."""
    stages = range(size + 2)
    works = " * ".join(f"(1 - 0.{pick.randint(10, 35)}^n{i})" for i in stages)
    mass = total(f"{pick.randint(2, 9)} * n{i} * exp(n{i} / 4)" for i in stages)
    rows = [f"{works} >= 0.9", f"{mass} <= {75 * len(stages)}"]
    return {f"n{i}": whole(1, 8) for i in stages}, rows, total(f"{pick.randint(3, 20)} * n{i}" for i in stages)


def network(pick, size):
    """Pipes from one source to many users, each with a cost of building and a cost by flow."""
    places = range(4 * size)
    pipes = sorted(
        {(pick.randrange(j), j) for j in places[1:] for _ in range(2)} | {(j, pick.randrange(1, j)) for j in places[2:]}
    )
    needs = [pick.randint(1, 20) * (pick.random() < 0.6) for _ in places]
    variables = {f"x{i}_{j}": [0, 10**6] for i, j in pipes} | {f"y{i}_{j}": SWITCH for i, j in pipes}
    rows = [f"x{i}_{j} <= {sum(needs)} * y{i}_{j}" for i, j in pipes]
    rows += [
        total(f"{1 if j == k else -1} * x{i}_{j}" for i, j in pipes if k in (i, j)) + f" == {needs[k]}"
        for k in places[1:]
    ]
    return (
        variables,
        rows,
        total(f"{pick.randint(20, 90)} * y{i}_{j} + {pick.uniform(0.1, 2):.2f} * x{i}_{j}" for i, j in pipes),
    )


def projects(pick, size):
    """Projects that each need some of many small budgets and some shared plant."""
    names, plants = [f"x{i}" for i in range(15 * size)], [f"y{i}" for i in range(size)]
    rows = []
    for _ in range(4 * size):
        weights = {name: pick.randint(5, 200) for name in pick.sample(names, pick.randint(4, 12))}
        used = total(f"{weight} * {name}" for name, weight in weights.items())
        rows.append(f"{used} + 9999 * {pick.choice(plants)} >= {sum(weights.values()) // pick.randint(2, 5)}")
    rows += [f"{total(pick.sample(names, 3))} <= 1" for _ in range(size)]
    cost = [f"{pick.randint(5, 100)} * {name}" for name in names] + [f"{pick.randint(200, 600)} * {y}" for y in plants]
    return dict.fromkeys(names + plants, SWITCH), rows, total(cost)


def schedule(pick, size):
    """Jobs that each pass through three machines, to be finished soonest."""
    jobs, machines = range(size // 2 + 1), range(3)
    times = {(j, m): pick.randint(2, 30) for j in jobs for m in machines}
    variables, rows = {f"s{j}_{m}": [0, 500] for j, m in times} | {"end": [0, 500]}, []
    for j in jobs:
        route = pick.sample(machines, 3)
        following = [f"s{j}_{m}" for m in route[1:]] + ["end"]
        rows += [f"s{j}_{m} + {times[j, m]} <= {then}" for m, then in zip(route, following, strict=True)]
    for (i, j), m in itertools.product(itertools.combinations(jobs, 2), machines):
        variables[first := f"first{i}_{j}_{m}"] = SWITCH
        rows += [f"s{i}_{m} + {times[i, m]} <= s{j}_{m} + 500 * (1 - {first})"]
        rows += [f"s{j}_{m} + {times[j, m]} <= s{i}_{m} + 500 * {first}"]
    return variables, rows, "end"


def portfolio(pick, size):
    """At most three of some correlated stocks, with the least variance."""
    stocks = range(size + 3)
    loads = [[pick.uniform(-1, 2) for _ in range(4)] for _ in stocks]
    variables = {f"x{i}": [0, 1] for i in stocks} | {f"y{i}": SWITCH for i in stocks}
    rows = [f"x{i} <= y{i}" for i in stocks] + [f"{total(f'x{i}' for i in stocks)} == 1"]
    rows += [f"{total(f'y{i}' for i in stocks)} <= 3", f"{total(f'{pick.randint(2, 12)} * x{i}' for i in stocks)} >= 7"]
    pairs = itertools.combinations_with_replacement(stocks, 2)
    shared = {(i, j): sum(a * b for a, b in zip(loads[i], loads[j], strict=True)) for i, j in pairs}
    return variables, rows, total(f"{c + 0.5 if i == j else 2 * c:.3f} * x{i} * x{j}" for (i, j), c in shared.items())


def queues(pick, size):
    """Customers go to servers whose queues grow without limit as they near their capacity."""
    servers, customers = range(2), range(size)
    variables = {f"y{i}_{j}": SWITCH for i in customers for j in servers} | {f"u{j}": [0, 10**6] for j in servers}
    rows = [f"y{i}_0 + y{i}_1 == 1" for i in customers]
    for j in servers:
        load = total(f"{pick.uniform(0.5, 1.5):.2f} * y{i}_{j}" for i in customers)
        rows.append(f"{load} <= {0.8 * size} * u{j} / (1 + u{j})")
    return variables, rows, total(f"{pick.randint(20, 400)} * {name}" for name in variables)


def catalogued(pick, size):
    """One part of each kind from its catalogue. It also returns the catalogues."""
    keys, catalogues = ("mass", "power", "noise", "price"), {}
    for kind in range(size):
        shares = [[pick.uniform(1, 9) for _ in keys[1:]] for _ in range(12)]
        rows = [[round(number, 1) for number in (*row, 150 / sum(row) + pick.random())] for row in shares]
        items = {f"item{i}": dict(zip(keys, row, strict=True)) for i, row in enumerate(rows)}
        catalogues[f"kind{kind}"] = {"units": dict.fromkeys(keys, 1), "items": items}
    *limited, cost = (total(f"part{kind}.{key}" for kind in range(size)) for key in keys)
    variables = {f"part{kind}": {"catalogue": f"kind{kind}"} for kind in range(size)}
    return variables, [f"{amount} <= {4.5 * size}" for amount in limited], cost, catalogues


OPTIMA = {
    (knapsacks, 7): 358,
    (depots, 14): 2964.47,
    (lots, 20): 8286.5,
    (assignment, 15): 539,
    (layout, 7): 41.5692,
    (generators, 16): 46176.3,
    (trim, 7): 6.6,
    (pools, 12): 2263.16,
    (redundancy, 7): 224,
    (network, 12): 2198.02,
    (projects, 10): 1363,
    (schedule, 10): 111,
    (portfolio, 8): 0.191542,
}
"""By kind and size, with seed 1, as SCIP gives them to within 0.1 %."""


def problem(kind, seed, size):
    return kind(random.Random(seed), size)


def _capped(kind, size, cap):
    variables, rows, cost = problem(kind, 1, size)
    return study_of(variables, [*rows, f"{cost} <= {cap:.7g}"])


def generated():
    """Each problem with its cost capped 1 % short of its optimum, and 1 % past it."""
    return [
        Problem(kind.__name__, verdict, partial(_capped, kind, size, optimum * share))
        for (kind, size), optimum in OPTIMA.items()
        for verdict, share in (("paradox", 0.99), ("feasible", 1.01))
    ]
