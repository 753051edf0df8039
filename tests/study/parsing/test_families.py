"""Each family is compared with the same study written out by hand."""

from fractions import Fraction

import pytest

from tests.solver.problems import study_of
from workbench.cli import main
from workbench.formulas.dimensions import check_condition
from workbench.formulas.printer import to_text
from workbench.study.changes import apply_changes, inline_limits, parse_change
from workbench.study.errors import StudyError
from workbench.study.keys import names_meant
from workbench.study.parsing.assembly import scope_of
from workbench.study.reader import load, read_draft, read_text

HEAD = """format: 1
sets:
  run: [suction, supply, drain]
  bay: 1..3
functions:
  area(d): pi * d^2 / 4
  within(a, b): a <= b
  twice(r): 2 * length[r]
  bore_of(p): p.bore
  short(a): a <= 7 [m]
  capped(k): y[k, drain] <= k
catalogues:
  pipes: {units: {bore: mm}, items: {small: {bore: 50}, large: {bore: 80}}}
tables:
  curve[1..2]: {input: m, points: [[0, 0], [9, 9]]}
parameters:
  length[run]: {values: [12, 140, 160], unit: m}
  force: 5 N
  n: 3
variables:
  x[bay]: {unit: m, range: [0, 9]}
  y[bay, run]: {range: [0, 9]}
  pipe[run]: {catalogue: pipes}
"""
LINE = HEAD.count("\n") + 2


def study_with(text):
    return read_text(HEAD + text + "\n" + "constraints: {c: force > 0}\n" * ("constraints:\n" not in text))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("sum(length[r] for r in run)", "length[suction] + length[supply] + length[drain]"),
        ("sum(length)", "length[suction] + length[supply] + length[drain]"),
        ("sum(length[run])", "length[suction] + length[supply] + length[drain]"),
        ("max(x[2..3])", "max(x[2], x[3])"),
        ("min(x[i] for i in 2..2)", "x[2]"),
        ("mean(x[i] for i in bay)", "(x[1] + x[2] + x[3]) / 3"),
        ("mean(x[1], 2 [m])", "(x[1] + 2 [m]) / 2"),
        ("product(i * x[i] for i in [1, 3])", "(1 * x[1]) * (3 * x[3])"),
        ("sum(length[r] for r in run if r != supply)", "length[suction] + length[drain]"),
        ("sum(y[i, r] for i in 1..2 for r in [drain])", "y[1,drain] + y[2,drain]"),
        ("sum(y[i][drain] for i in bay, j in 1..i if j == 2)", "y[2,drain] + y[3,drain]"),
        ("sum(sum(x[j] for j in 1..i) for i in 1..2)", "x[1] + (x[1] + x[2])"),
        ("sum(x[mod(i, 3) + 1] for i in 2..3)", "x[3] + x[1]"),
        ("sum(if(i == 1, 4 [m], x[i - 1]) for i in 1..2)", "4 [m] + x[1]"),
        ("sum(i [mm] for i in 1..2)", "1 [mm] + 2 [mm]"),
        ("force * sum(x[j] for j in 1..0)", "force * 0 [m]"),
        ("product(n for j in 1..0)", "1"),
        ("area(pipe[drain].bore)", "pi * pipe[drain].bore^2 / 4"),
        ("area(area(n))", "pi * (pi * n^2 / 4)^2 / 4"),
        ("twice(drain) + bore_of(pipe[drain])", "2 * length[drain] + pipe[drain].bore"),
        ("sum(curve[i](x[i]) for i in 1..2)", "curve[1](x[1]) + curve[2](x[2])"),
    ],
)
def test_a_formula_is_written_out(written, meant):
    study = study_with(f"derived:\n  d: {written}")
    assert to_text(study.derived["d"].expression) == meant


def test_a_members_text_is_its_own_and_parses_back():
    study = study_with(
        """constraints:
  a[i in 2..3]: x[i] <= x[i - 1] + (i - 1) * sum(x[j] for j in 1..i) <= 20 [m]
  b[r in run]: if(r == supply, 1 [m], length[r]) >= area(pipe[r].bore) / 1 [m]
  c[i in bay]: i == 1 or x[i] >= x[i - 1]
  d[run]: length[run] <= sum(length[run])
  e[i in -1..0]: i^2 <= n
  f[i in bay, j in i + 1..3]: all(y[i, r] <= y[j, r] for r in run)"""
    )
    texts = {name: each.assertion for name, each in study.constraints.items()}
    assert texts["a[3]"] == "x[3] <= x[2] + (3 - 1) * sum(x[j] for j in 1..3) <= 20 [m]"
    assert texts["d[drain]"] == "length[drain] <= sum(length[run])"
    assert texts["e[-1]"] == "(-1)^2 <= n"
    assert list(study.families["constraints", "f"].members) == ["f[1,2]", "f[1,3]", "f[2,3]"]
    scope = scope_of(study)
    for name, each in study.constraints.items():
        assert check_condition(scope.parse(to_text(each.expression)), scope) == each.expression
        if name != "e[-1]":
            assert check_condition(scope.parse(each.assertion), scope) == each.expression


def test_only_numbers_in_the_text_are_inline_limits():
    study = study_with(
        """constraints:
  a[r in run]: 0.5 [m] <= length[r] <= 200 [m]
  b[i in bay]: y[i, drain] >= i
  c[r in run]: short(length[r]) and within(length[r], 300 [m])
  d: all(x[i] <= 8 [m] for i in bay) and capped(2)"""
    )
    limits = {n: [each.assertion[slice(*k.span)] for k in inline_limits(each)] for n, each in study.constraints.items()}
    assert limits["a[suction]"] == ["0.5 [m]", "200 [m]"]
    assert (limits["b[2]"], limits["c[drain]"], limits["d"]) == ([], ["300 [m]"], ["8 [m]"])
    changed = apply_changes(study, [parse_change(study, "a[supply]:limit2=1250 m"), parse_change(study, "d=8.5 m")])
    assert changed.constraints["a[supply]"].assertion == "0.5 [m] <= length[supply] <= 1250 [m]"
    assert changed.constraints["a[drain]"] == study.constraints["a[drain]"]
    assert to_text(changed.constraints["d"].expression).count("8.5") == 3


def test_a_value_typed_for_a_family_reaches_its_members(tmp_path):
    path = tmp_path / "s.yaml"
    path.write_text(HEAD + "constraints:\n  c[i in bay]: x[i] + length[drain] <= 5 [m]\n  d: y[1, drain] >= 1")
    study = load(path, {"length[drain]": "2 m", "length": "1 m"})
    assert [study.parameters[f"length[{r}]"].value for r in ("supply", "drain")] == [1, 2]
    design = ["--set", "x=3 m", "--set", "y=0", "--set", "y[1, drain]=1", "--set", "pipe=small"]
    assert [main(["check", str(path), *design, "--set", f"length={n} m"]) for n in (2, 3)] == [0, 1]


def test_an_empty_sum_has_its_terms_unit_whatever_the_order():
    study = study_with(
        """derived:
  moment[i in bay]: force * reach[i]
  reach[i in bay]: sum(step[j] for j in 1..i - 1)
  last[i in bay]: force * if(i == 1, 0, step[i - 1])
  step[i in bay]: 2 * x[i]
  total[i in bay]: x[i] + sum(total[j] for j in 1..i - 1)
constraints:
  c[i in bay]: moment[i] + last[i] <= 9 [N*m]"""
    )
    assert study.derived["reach[1]"].unit.dimension == study.derived["reach[3]"].unit.dimension


def test_keys_in_several_sections_make_one_chain():
    text = "format: 1\nparameters:\n  t[0]: 20 degC\nvariables:\n  rise[1..2]: {unit: K, range: [0, 5]}\nderived:\n"
    study = read_text(text + "  t[i in 1..2]: t[i - 1] + rise[i]\nconstraints:\n  c: mean(t) <= 25 [degC]")
    assert study.reads("c") == ("t[0]", "rise[1]", "t[1]", "rise[2]", "t[2]")


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ("p[run]: 4", [4, 4, 4]),
        ("p[run]: [1, 2, 3]", [1, 2, 3]),
        ("p[run]: {drain: 3, suction: 1, supply: 2}", [1, 2, 3]),
        ("p[run]: {value: [1, 2, 3]}", [1, 2, 3]),
        ("p[run]: {values: {drain: 3 m, suction: 1 m, supply: 2000 mm}, unit: m}", [1, 2, 3]),
        ("p[1..2, run]: {values: [[1, 2, 3], [4, 5, 6]]}", [1, 2, 3, 4, 5, 6]),
        ("p[1..2, run]: {values: [1, 2, 3, 4, 5, 6]}", [1, 2, 3, 4, 5, 6]),
        ("p[run, 1..2]: {values: {suction: [1, 2], supply: 0, drain: [5, 6]}}", [1, 2, 0, 0, 5, 6]),
        ("p[1..2, 1..1]: {values: [[1], [2]]}", [1, 2]),
        ("p[1..2, 1..2]: [[1, 2], [3, 4]]", [1, 2, 3, 4]),
        ("p[drain]: {value: 3}\n  p[supply]: 2", [3, 2]),
    ],
)
def test_each_member_gets_its_value(entry, values):
    study = read_text(HEAD.replace("  n: 3", f"  {entry}") + "constraints: {c: force > 0}")
    assert [study.parameters[name].value for name in study.families["parameters", "p"].members] == values


def test_other_fields_may_differ_by_member():
    study = study_with(
        """  a[i in 1..2]: {range: [[0, 1], [2, 3]], start: [1, 2], tolerance: [0.1, 0.2], label: "Bay {i}"}
  b[1..2]: {range: [4, 5], tolerance: [-0.1, 0.2], meant: [units]}"""
    )
    a, b = study.variables["a[2]"], study.variables["b[2]"]
    assert (a.low, a.high, a.start, a.tolerance.low) == (2, 3, 2, Fraction("-0.2"))
    assert (b.low, b.high, b.tolerance.low, b.tolerance.high) == (4, 5, Fraction("-0.1"), Fraction("0.2"))
    assert study.remarks["variables", "a[2]"].label == "Bay 2"
    assert study.remarks["variables", "b[1]"].meant == ("units",)


def test_a_familys_name_stands_for_its_members():
    study = study_with(
        """constraints:
  fits[i in bay]: x[i] <= 5 [m]
  then[i in 2..3]: {assert: "x[i] >= 1 [m]", after: "fits[i - 1]", cases: [load]}
  last: {assert: force > 0, after: fits}
cases:
  long: {values: {"length[drain]": 9 m, length: 1 m}}
  each: {values: {length: [1 m, 2 m, 3 m]}}
  load[1..2]: {values: {force: [6 N, 7 N]}}
tasks:
  size[i in bay]: {title: "Bay {i}", variables: ["x[i]", "y[i, run]"]}
  choose: {variables: pipe, constraints: [fits], after: size}
examples:
  good: {kind: golden, constraint: fits, values: {x: 2 m, "y[1, drain]": 3}}"""
    )
    assert study.constraints["then[3]"].after == ("fits[2]",)
    assert study.constraints["then[3]"].cases == ("load[1]", "load[2]")
    assert study.constraints["last"].after == study.tasks["choose"].constraints == ("fits[1]", "fits[2]", "fits[3]")
    values = {name: [value.number for value in case.values.values()] for name, case in study.cases.items()}
    assert values == {"long": [1, 1, 9], "each": [1, 2, 3], "load[1]": [6], "load[2]": [7]}
    assert study.tasks["size[2]"].variables == ("x[2]", "y[2,suction]", "y[2,supply]", "y[2,drain]")
    assert [each.constraint for each in study.examples.values()] == ["fits[1]", "fits[2]", "fits[3]"]
    assert list(study.examples["good[2]"].values) == ["x[1]", "x[2]", "x[3]", "y[1,drain]"]
    assert names_meant(study, "x[2..3]", "variables") == ("x[2]", "x[3]")
    assert names_meant(study, "y[1, drain]", "variables") == ("y[1,drain]",)
    assert names_meant(study, "nothing", "variables") == ("nothing",)


@pytest.mark.parametrize(
    ("section", "key", "text", "words", "marked"),
    [
        ("constraints", "c[i in bay]", "x[i] <= x[i - 1]", r"'c[1]': There is no x[0]", "x[i - 1]"),
        ("constraints", "c[r in run]", "length[r] > 0 and length[r] <= force", "not agree", "length[r] <= force"),
        ("constraints", "c[r in run]", "length[r] <= lenght[r]", "Did you mean", "lenght[r]"),
        ("constraints", "c[r in run]", "r * length[r] > 0", "not a number", "r"),
        ("constraints", "c[r in run]", "r == suply or n > 0", "Did you mean 'supply'", "suply"),
        ("constraints", "c[i in bay]", "x[i] + i > 0", "without a unit", "i"),
        ("constraints", "c[r in runs]", "length[r] > 0", "Did you mean 'run'", None),
        ("constraints", "c[i in 3..1]", "x[i] > 0", "no members", None),
        ("constraints", "c[i in 1..999999999]", "n > 0", "limit", None),
        ("constraints", "c[1..9999, 1..9999]", "n > 0", "limit", None),
        ("derived", "d", "sum(x[i] for i in 1..n)", "A parameter cannot", "n"),
        ("derived", "d", "sum(x[i] for i in bay if x[i] > 0)", "only indices", "x[i] > 0"),
        ("derived", "d", "max(x[i] for i in 1..0)", "of nothing", "max(x[i] for i in 1..0)"),
        ("derived", "d", "y[1]", "takes 2 indices", "y[1]"),
        ("derived", "d", "2 * length", "is a family", "length"),
        ("derived", "d", "x(1)", "square brackets", "x"),
        ("derived", "d", "1 + area(1, 2)", "takes one value", "area(1, 2)"),
        ("derived", "d", "1 + twice(2)", "In twice(r): There is no length[2]", "twice(2)"),
        ("constraints", "c", "n > 0 and short(force)", "not agree", "short(force)"),
        ("derived", "d", "sum(n for i in 1..9999 for j in 1..9999 for k in 1..9999)", "limit", None),
        ("constraints", "c[i in 1..9999]", "sum(i for j in 1..9999) > n", "far past the limit", None),
        ("derived", "d[i in bay]", "d[i] + 1", "depend on each other", None),
        ("derived", "x[i in bay]", "1", "is taken", None),
    ],
)
def test_a_fault_is_told_once_where_it_was_written(section, key, text, words, marked):
    rest = "constraints: {k: force > 0}" * (section != "constraints")
    (fault,) = read_draft(f"{HEAD}{section}:\n  {key}: {text}\n{rest}")[1]
    assert (fault.line, fault.section, fault.name) == (LINE, section, key)
    assert words in str(fault)
    assert (fault.span and text[slice(*fault.span)]) == marked


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("[12, 140, 160]", "[12, 140]", "lists 2, and needs 3"),
        ("[12, 140, 160]", "[12, 140 kg, 160]", "'length[supply]'"),
        ("[12, 140, 160]", "{suction: 1, supply: 2}", "nothing for length[drain]"),
        ("[suction, supply, drain]", "[suction, supply, supply]", "listed twice"),
        ("bay: 1..3", "bay: 3..1", "backwards"),
        ("pi * d^2 / 4", "area(d / 2)", "area → area"),
        ("pi * d^2 / 4", "pi * e^2 / 4", "'e' is not defined"),
        ("x[bay]", "x[bays]", "not a set"),
    ],
)
def test_a_faulty_definition_is_not_blamed_on_its_users(before, after, words):
    text = HEAD.replace(before, after) + "constraints:\n  c[r in run]: area(length[r]) >= sum(x) * x[1]"
    (fault,) = read_draft(text)[1]
    assert words in str(fault)
    assert after in text.splitlines()[fault.line - 1]


@pytest.mark.parametrize("body", ["f{0}(a) + f{0}(a)", "f{0}(f{0}(a))", "if(f{0}(a) > f{0}(a), 1, 2)"])
def test_functions_that_double_are_refused(body):
    functions = "".join(f"  f{n + 1}(a): {body.format(n)}\n" for n in range(40))
    text = HEAD.replace("functions:\n", f"functions:\n  f0(a): a * a\n{functions}")
    (fault,) = read_draft(text + "constraints: {c: f40(n) > 0}")[1]
    assert "Written out" in fault.cause


def test_names_of_the_first_release_stay_the_studys_own():
    study = read_text(
        """format: 1
parameters: {for: 2, in: 1, all: 3, i: 1}
tables: {sum: {points: [[0, 0], [9, 9]]}}
variables: {mean: {range: [0, 9]}}
constraints:
  limit[1..2]: sum(mean) >= for * in
  load [kN]: {assert: mean <= all, after: ["limit[1..2]"], cases: ["hot[1]"]}
  each[i in 1..3]: mean >= i
cases: {"hot[1]": {values: {all: 4}}}
tasks: {"stage[a, b]": {variables: [mean]}}"""
    )
    assert [*study.constraints, *study.cases, *study.tasks] == [
        *("limit[1..2]", "load [kN]", "each[i in 1..3]", "hot[1]", "stage[a, b]")
    ]
    assert not study.families


def test_a_library_gives_functions_and_families_over_the_studys_sets(tmp_path):
    (tmp_path / "pipes.yaml").write_text(
        "format: 1\nfunctions:\n  sum(a, b): a + b\nconstraints:\n  c[r in run]: sum(d[r], k) <= 5"
    )
    text = (
        "format: 1\ninclude: pipes.yaml\nsets: {run: [a, b]}\nparameters: {k: 1}\nvariables:\n  d[run]: {range: [0, 9]}"
    )
    assert to_text(read_text(text, tmp_path / "s.yaml").constraints["c[b]"].expression) == "d[b] + k <= 5"


@pytest.mark.parametrize(
    ("variables", "constraint", "sections", "words"),
    [
        ({"k": [1, 3]}, "p[k] >= 2", {"parameters": {"p[1..3]": 1}}, "use a catalogue or a table"),
        ({"x[1..n]": [0, 1], "y": [0, 1]}, "y >= 0", {"parameters": {"n": 3}}, "sum(1 for i in stage)"),
        ({"x[1..3]": [0, 1]}, "SUM(x) >= 2", {}, "Did you mean 'sum'?"),
        ({"x": [0, "top"]}, "x >= 1", {"parameters": {"top": 3}}, "write a constraint"),
        ({"x": [0, 1]}, "x >= 1", {"cases": {"hot": {"values": {"x": 1}}}}, "cases: [hot]"),
        ({"x": [0, 1]}, "x@hot >= 1", {}, "cannot read another case"),
        ({"x": [0, 1]}, "t(x) >= 1", {"tables": {"t": {"points": [[0, 1]]}}}, "from 2 to"),
        ({"x": [0, 1]}, "f(x) >= 1", {"tables": {"t": {"points": []}}, "functions": {"f(a)": "t(a)"}}, "from 2 to"),
    ],
)
def test_a_natural_slip_gets_one_fault_that_says_what_to_write(variables, constraint, sections, words):
    with pytest.raises(StudyError) as raised:
        study_of(variables, [constraint], **sections)
    (fault,) = raised.value.faults
    assert words in str(fault)


@pytest.mark.parametrize("values", ['"p[1..2]": 9, p: 1', 'p: 1, "p[1..2]": 9'])
def test_a_cases_value_for_some_members_wins_over_one_for_all(values):
    study = read_text(f"""format: 1
parameters: {{"p[1..3]": 0}}
variables: {{x: {{range: [0, 9]}}}}
cases: {{hot: {{values: {{{values}}}}}}}
constraints: {{c: x >= sum(p)}}
""")
    assert {name: each.number for name, each in study.cases["hot"].values.items()} == {"p[1]": 9, "p[2]": 9, "p[3]": 1}
