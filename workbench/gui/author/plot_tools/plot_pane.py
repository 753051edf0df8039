"""The draft's feasibility plot, with the tools that edit the draft on it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from workbench.editing import entries
from workbench.editing.examples import Kind
from workbench.editing.shapes import ShapeAxis
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.gui import inputs, kit
from workbench.gui.author.plot_tools.point_tools import DragTool, ExampleTool
from workbench.gui.author.plot_tools.shape_tools import BoxTool, Condition, LineTool, PolygonTool
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.gui.plot.canvas import PlotTool
from workbench.gui.plot.content.marks import Marks
from workbench.gui.plot.explorer import FeasibilityPlot
from workbench.study.model import Design, Study

_TOOLS = {
    "pointer": ("pointer", "Move a boundary", "Drag a boundary to set its limit."),
    "line": ("line", "Draw a line", "Drag a line, then click on the side to keep in or out."),
    "box": ("box", "Draw a box", "Drag from one corner to the opposite one."),
    "polygon": ("polygon", "Draw a polygon", "Click each corner. Double-click or press Enter to close it."),
    "golden": ("pass", "Add an example that must pass", "Click on a design that must pass."),
    "poison": ("fail", "Add an example that must fail", "Click on a design that must fail."),
    "boundary": ("flag", "Add an example beside a boundary", "Click just to one side of a boundary."),
}
_EXAMPLES: dict[str, Kind] = {"golden": "golden", "poison": "poison", "boundary": "boundary"}
_MOST_EXAMPLES = 40
_PAUSE_MS = 150


class PlotPane(QWidget):
    def __init__(self, author: AuthorSession) -> None:
        super().__init__()
        self._author, self._tool = author, "pointer"
        self._conflicts: tuple[tuple[str, ...], ...] = ()
        self._fit_after_drag = False
        self.plot = FeasibilityPlot(author.jobs)
        self._drag = DragTool(author, self.plot)
        self.buttons: dict[str, QToolButton] = {}
        group = QButtonGroup(self)
        for tool, (icon, name, _) in _TOOLS.items():
            self.buttons[tool] = kit.tool_button(icon, name, partial(self.use, tool), checkable=True)
            group.addButton(self.buttons[tool])
        self.keep = inputs.choice("What a drawn shape means", ["Keep in", "Keep out"])
        self.hint = kit.ElidedLabel(role="caption")
        buttons = list(self.buttons.values())
        bar = kit.row(
            *buttons[:4], self.keep, kit.STRETCH, kit.label("Example", "caption"), *buttons[4:], spacing=4, margins=4
        )
        hint = kit.row(self.hint, margins=(8, 2, 8, 2))
        self.setLayout(kit.column(bar, kit.divider(), (self.plot, 1), hint, spacing=0))
        self.plot.design_dropped.connect(author.choose_design)
        self.plot.controls.axes_chosen.connect(self._show_selection)
        self._drag.moved.connect(self._show_dragged)
        self._drag.ended.connect(self._show)
        for signal in (author.checked, author.judged, author.tested, author.design_changed):
            signal.connect(self._show)
        # Redrawing the plot for every row that the cursor passes would slow the cursor down.
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._show_selection)
        author.selected.connect(self._pause.start)
        author.started.connect(self._start_afresh)
        self._start_afresh()

    def use(self, name: str) -> None:
        author, leave = self._author, partial(self.use, "pointer")
        shapes = {"line": LineTool, "box": BoxTool, "polygon": PolygonTool}
        if name == "polygon" and not self.plot.axes[1]:
            author.shell.notify("A polygon needs two axes. Choose the second beside y.", "warn")
            name = "pointer"
        tool: PlotTool = self._drag
        if name in shapes:
            tool = shapes[name](self._add_shape, leave)
        elif name in _EXAMPLES:
            tool = ExampleTool(author, self.plot, _EXAMPLES[name], leave)
        if name != "pointer":
            author.finishing.emit()
            self._hold_axes()
            self.plot.canvas.setFocus()
        self._tool = name
        self.buttons[name].setChecked(True)
        self.plot.canvas.set_tool(tool)
        self._show_hint()

    def _start_afresh(self) -> None:
        self._conflicts = ()
        self.plot.set_study(None)
        self.use("pointer")
        self._show()

    def _show(self) -> None:
        author, study = self._author, self._author.study
        if author.verdict or author.reading.faults:
            self._conflicts = author.verdict.conflicts if author.verdict else ()
        if self._drag.holding:
            return
        axes = self.plot.axes
        self.plot.set_study(study if study.variables else None, self._marks(study))
        if study.examples and study.variables and self.plot.axes != axes:
            self.plot.set_study(study, self._marks(study))
        if self._fit_after_drag:
            self._fit_after_drag = False
            self.plot.fit()
        for name, button in self.buttons.items():
            button.setEnabled(bool(study.constraints if name in _EXAMPLES else study.variables))
        self._show_hint()

    def _show_dragged(self, study: Study, words: str) -> None:
        # The view must not follow a boundary that is following the pointer.
        self._fit_after_drag |= self.plot.controls.fit.isChecked()
        self.plot.controls.fit.setChecked(False)
        self._hold_axes()
        self.plot.set_study(study, self._marks(study))
        self.hint.setText(words)

    def _hold_axes(self) -> None:
        if self.plot.axes[1]:
            self.plot.set_axes(*self.plot.axes)

    def _marks(self, study: Study) -> Marks:
        """The conflicts stay on show until the next verdict, so that the view does not jump at each edit."""
        author, design = self._author, self._author.design
        conflicts = tuple(each for each in self._conflicts if all(name in study.constraints for name in each))
        witness = author.verdict.design if author.verdict and author.verdict.verdict == "feasible" else None
        points = self._examples(study, design)
        return Marks(design=design, conflicts=conflicts, witness=witness, points=points, advisory=True)

    def _examples(self, study: Study, design: Design) -> tuple[tuple[str, Design, bool], ...]:
        """Those that lie in the plot's slice. The selected and the failing ones are named, and drawn in any slice."""
        author, axes = self._author, self.plot.axes
        selected = {*author.selected_names("constraints"), *author.selected_names("examples")}
        failing = {result.example.name for result in author.failing}
        points: list[tuple[str, Design, bool]] = []
        for name, example in study.examples.items():
            values = {key: value.to(study.unit_of(key)) for key, value in example.values.items()}
            if values.keys() <= design.keys() and not values.keys().isdisjoint(axes):
                words = f"must {example.expect}" * (not selected.isdisjoint((name, example.constraint)))
                words = f"should {example.expect}, and does not" if name in failing else words
                if words or all(key in axes or value == design[key] for key, value in values.items()):
                    points.append((words, {**design, **values}, example.expect == "pass"))
        return tuple(sorted(points, key=lambda point: not point[0])[:_MOST_EXAMPLES])

    def _show_selection(self) -> None:
        selected = self._author.selected_names("constraints") or self._author.selected_names("variables")
        self.plot.set_selection(selected[0] if selected else "")
        if self._author.study.examples:
            self._show()

    def _show_hint(self) -> None:
        partial_study = self._tool == "pointer" and self._author.reading.problems
        kit.restyle(self.hint, "tone", "warn" if partial_study else None)
        usual = _TOOLS[self._tool][2] if self._author.study.variables else ""
        self.hint.setText("This is no verdict: entries with errors are left out." if partial_study else usual)

    def _add_shape(self, condition: Condition) -> None:
        author, keep_in = self._author, self.keep.currentIndex() == 0
        shown = [axis.variable for axis in self.plot.canvas.view_axes]
        name = entries.unused(
            "keep_in" if keep_in else "keep_out",
            {*author.study.constraints, *entries.names_beside(author.document, "constraints")},
        )

        def add(document: StudyText) -> StudyText:
            if chosen := next((variable.name for variable in shown if variable.labels), None):
                raise EditError(f"{chosen} is a catalogue choice, which has no order. Choose another axis to draw on.")
            # An axis such as speed@cold_start is the setting in that case, where alone the shape then applies.
            cases = {variable.case for variable in shown if variable.setting or variable.per_case}
            if len(cases) > 1:
                raise EditError("These axes are of different cases, and a constraint holds within one. Change an axis.")
            formula = condition([ShapeAxis(each.setting or each.name, each.unit) for each in shown], keep_in)
            fields: entries.Fields = {"assert": formula, "cases": sorted(cases - {""})}
            return entries.add_entries(document, "constraints", {name: fields})

        if author.edit("Draw constraint", add):
            self.use("pointer")
            author.revealed.emit(EditorPlace("constraints", name))
