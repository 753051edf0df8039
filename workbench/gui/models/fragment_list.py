"""The fragments as a table, their coverage, and one draft beside its source."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.agents.compiler.drafts import ClassedFragment, Compilation
from workbench.formulas.tree import names_in
from workbench.gui import icons, kit, theme
from workbench.gui.kit import Index
from workbench.gui.models.source_view import CATEGORIES
from workbench.loop.wording import describe_range
from workbench.wording import shortened

_ROOT = QModelIndex()
_TITLES = ("Kind", "Draft, or the words", "State")
_LONGEST_QUOTE = 600


class FragmentModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.items: Sequence[ClassedFragment] = ()
        self.accepted: Mapping[int, bool] = {}

    def set_items(self, items: Sequence[ClassedFragment]) -> None:
        self.beginResetModel()
        self.items, self.accepted = items, {}
        self.endResetModel()

    def revise(self, items: Sequence[ClassedFragment]) -> None:
        self.items = items
        self.dataChanged.emit(self.index(0, 0), self.index(len(items) - 1, 2))

    def set_accepted(self, accepted: Mapping[int, bool]) -> None:
        self.accepted = accepted
        if self.items:
            self.dataChanged.emit(self.index(0, 2), self.index(len(self.items) - 1, 2))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _TITLES[section] if shown else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        item = self.items[index.row()]
        title, tone, icon = CATEGORIES[item.category]
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0:
            return icons.icon(icon, tone)
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if index.row() in self.accepted:
            state = "Accepted" if self.accepted[index.row()] else "Kept"
        else:
            state = "" if item.draft is None else "Look first" if item.draft.doubts else "Ready"
        words = item.draft.assertion if item.draft else " ".join(item.fragment.text[:_LONGEST_QUOTE].split())
        return (title, words, state)[index.column()]


class Coverage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._chips = {category: kit.Chip() for category in CATEGORIES}
        self.summary = kit.ElidedLabel(role="caption")
        self.setLayout(kit.column(kit.row(*self._chips.values(), kit.STRETCH, spacing=6), self.summary, spacing=4))

    def set(self, compilation: Compilation, accepted: Mapping[int, bool]) -> None:
        counts, items = compilation.counts, compilation.items
        for category, (title, tone, icon) in CATEGORIES.items():
            self._chips[category].set(f"{counts[category]} {title.lower()}", tone, icon)
        checked = sum(accepted.values())
        self.summary.setText(
            f"The passages cover {compilation.coverage:.0%} of the text. "
            f"Requirements that the study checks: {checked} of {len(items) - counts['residual']}."
        )


class DraftCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._place, self._origin = kit.label(role="section"), kit.label(role="section")
        self.quote, self.draft = kit.label(wrap=True), QLineEdit()
        self.draft.setFont(theme.font(mono=True))
        self.draft.setAccessibleName("Draft")
        self.draft.setPlaceholderText("Write a draft, such as mass <= 12 [kg]")
        self.ask = kit.button("Ask the model", icon="sparkle", tip="Send this passage alone, with the study's names.")
        self._model = kit.Chip("Model-written", "lock", "sparkle")
        self._reason, self.doubts = kit.label(role="caption", wrap=True), kit.Notice("warn")
        source = kit.column(self._place, self.quote, spacing=4)
        heading = kit.row(self._origin, self._model, kit.STRETCH)
        draft = kit.column(heading, self._reason, spacing=4)
        for column in (source, draft):
            column.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(
            kit.column(
                kit.row((self.draft, 1), self.ask),
                self.doubts,
                kit.row((source, 1), (draft, 1), spacing=16),
                kit.STRETCH,
                margins=(0, 4, 0, 0),
            )
        )

    def set(self, compilation: Compilation, item: ClassedFragment) -> None:
        fragment, draft = item.fragment, item.draft
        self._place.setText(f"Source: {fragment.place[:40]}")
        self.quote.setText(shortened(fragment.text, _LONGEST_QUOTE))
        self._origin.setText("About the draft" if draft else "Why there is no draft")
        self.draft.setText(draft.assertion if draft else "")
        self.draft.setCursorPosition(0)
        kit.set_invalid(self.draft, False)
        self._model.setVisible(bool(draft and draft.model))
        names = names_in(draft.expression) if draft else ()
        fresh = [compilation.variables[name] for name in names if name in compilation.variables]
        notes = [f"It adds the variable {new.name}, {describe_range(new)}: confirm that range." for new in fresh]
        self._reason.setText(" ".join([item.reason, *(["Its units check."] if draft else []), *notes]))
        self.doubts.show_message(" ".join(draft.doubts) if draft else "", "warn")

    def refuse(self, cause: str) -> None:
        kit.set_invalid(self.draft, True)
        self.doubts.show_message(cause, "fail")
