"""The name under which each part of a study is hashed. Evidence and approvals rest on these: never change one."""

from collections.abc import Mapping

from workbench.formulas import tables, tree
from workbench.study import model

HASHED_NAMES: Mapping[type, str] = {
    tables.PointTable: "Table",
    tables.Map: "Map",
    tree.Pi: "Pi",
    tree.Name: "Name",
    tree.Negate: "Negate",
    tree.Sum: "Sum",
    tree.Product: "Product",
    tree.Power: "Power",
    tree.Call: "Call",
    tree.If: "If",
    tree.Compare: "Compare",
    tree.And: "And",
    tree.Or: "Or",
    tree.Not: "Not",
    model.Parameter: "Parameter",
    model.Tolerance: "Tolerance",
    model.Variable: "Variable",
    model.Derived: "Derived",
    model.Unknown: "Unknown",
    model.Constraint: "Constraint",
    model.Source: "Source",
    model.Unchecked: "Unchecked",
    model.Catalogue: "Catalogue",
    model.Case: "Case",
    model.Task: "Task",
    model.Example: "Example",
    model.Simulator: "Simulator",
    model.SimulatorOutput: "SimulatorOutput",
    model.StudyObjective: "Objective",
    model.FrozenCompiler: "FrozenCompiler",
}
