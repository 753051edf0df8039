"""The file's own text: for those who want it, for simulators, and for mending a file that the sheets cannot read."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QShowEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.editing.yaml_text.splicing import retyped_lines
from workbench.gui import kit, theme
from workbench.gui.author.editors.sheet_page import AuthorPage, heading
from workbench.gui.author.session import AuthorSession, EditorPlace

_PAUSE_MS = 600


class SourcePage(AuthorPage):
    def __init__(self, author: AuthorSession, title: str, hint: str) -> None:
        super().__init__()
        self._author = author
        self.editor = _Editor(author)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.finish)
        self._shown = ""
        self.setLayout(
            kit.column(heading(title, hint), kit.row(self.editor, margins=(8, 0, 8, 8)), spacing=0, margins=1)
        )
        self.setFocusProxy(self.editor)
        self.editor.textChanged.connect(self._pause.start)
        author.finishing.connect(self.finish)
        author.changed.connect(self._show)
        author.checked.connect(self._mark_faults)
        theme.on_change(self._mark_faults)

    def reveal(self, editor_place: EditorPlace) -> None:
        if editor_place.line:
            self.editor.setTextCursor(self._cursor_at(editor_place.line))
            self.editor.centerCursor()

    def finish(self) -> None:
        if self._pause.isActive() and self._author.draft:
            self._pause.stop()
            self._shown = retyped_lines(self._shown, self.editor.document().toRawText().replace("\u2029", "\n"))
            self._author.replace_text("Edit the text", self._shown)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        text = self._author.draft.text if self._author.draft else ""
        if text != self._shown and self.isVisible():
            self._shown, top = text, self.editor.verticalScrollBar().value()
            position = self.editor.textCursor().position()
            self.editor.setPlainText(text)
            self._pause.stop()
            cursor = self.editor.textCursor()
            cursor.setPosition(min(position, self.editor.document().characterCount() - 1))
            self.editor.setTextCursor(cursor)
            self.editor.verticalScrollBar().setValue(top)
            self._mark_faults()

    def _mark_faults(self) -> None:
        marks = []
        for fault in self._author.reading.own_faults[:200]:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_at(fault.line)
            mark.format.setBackground(QColor(theme.current().bad_soft))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.editor.setExtraSelections(marks)

    def _cursor_at(self, line: int) -> QTextCursor:
        document = self.editor.document()
        return QTextCursor(document.findBlockByNumber(min(max(line, 1), document.blockCount()) - 1))


class _Editor(QPlainTextEdit):
    def __init__(self, author: AuthorSession) -> None:
        super().__init__(undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName("File text")
        self._author = author
        self.setFont(theme.font(mono=True))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self._author.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self._author.redo()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            line = self.textCursor().block().text()[: self.textCursor().positionInBlock()]
            self.insertPlainText("\n" + line[: len(line) - len(line.lstrip(" "))])
        else:
            super().keyPressEvent(event)
