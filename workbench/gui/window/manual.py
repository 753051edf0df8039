"""The manual, read inside the product."""

from __future__ import annotations

import re
from dataclasses import dataclass

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFont,
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from workbench.gui import kit, theme
from workbench.locations import RESOURCES

_FOLDER = RESOURCES / "manual"
_INDEXES = ("index.md", "README.md")
_PICTURE_WIDTH = 720


@dataclass(frozen=True, slots=True)
class ManualPage:
    name: str
    title: str
    text: str


def pages() -> list[ManualPage]:
    """In the order in which the index mentions them."""
    texts = {path.name: path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.md"))}
    linked = re.findall(r"\]\(([\w-]+\.md)", "".join(texts.get(name, "") for name in _INDEXES))
    names = [name for name in dict.fromkeys([*_INDEXES, *linked, *texts]) if name in texts]
    return [
        ManualPage(name, texts[name].partition("\n")[0].lstrip("# ").replace("`", ""), texts[name]) for name in names
    ]


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._pages = pages()
        self.setWindowTitle("CAAF Workbench manual")
        self.resize(1080, min(820, parent.height() - 40))
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search the manual")
        self.search.setAccessibleName("Search the manual")
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.ensurePolished()
        self.contents.addItems([page.title for page in self._pages])
        self.page = QTextBrowser()
        self.page.setAccessibleName("Page")
        self.page.setOpenLinks(False)
        side = QWidget()
        side.setFixedWidth(250)
        side.setLayout(kit.column(self.search, self.contents))
        self.setLayout(kit.row(side, self.page, margins=(12, 12, 2, 12)))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self.contents.currentRowChanged.connect(self._draw)
        self.page.anchorClicked.connect(self._follow)
        theme.on_change(self._draw)

    def turn_to(self, target: str) -> None:
        """Show a page such as `installing.md` or `installing.md#shortcuts`."""
        name, _, heading = target.partition("#")
        names = [page.name for page in self._pages]
        self.contents.setCurrentRow(names.index(name) if name in names else max(0, self.contents.currentRow()))
        for block in _blocks(self.page.document()):
            if (
                block.blockFormat().headingLevel()
                and re.sub(r"[^\w -]", "", block.text()).lower().replace(" ", "-") == heading
            ):
                top = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))

    def _filter(self, query: str) -> None:
        found = [query.casefold() in page.text.casefold() for page in self._pages]
        for row, matches in enumerate(found):
            self.contents.setRowHidden(row, not matches)
        kit.set_invalid(self.search, not any(found))
        if any(found) and not found[self.contents.currentRow()]:
            self.contents.setCurrentRow(found.index(True))
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self.page.find(query)

    def _find_next(self) -> None:
        if not self.page.find(self.search.text()):
            self._filter(self.search.text())

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        else:
            self.turn_to(f"{link.fileName()}#{link.fragment()}")

    def _draw(self) -> None:
        if self.contents.currentRow() < 0:
            return
        text, document = self._pages[self.contents.currentRow()].text, self.page.document()
        document.setDefaultFont(theme.font(1))
        document.setMarkdown(text)
        document.setDocumentMargin(20)
        for name in re.findall(r"!\[[^]]*\]\(([^)]+)\)", text):
            if not (picture := QImage(str(_FOLDER / name))).isNull():
                ratio = self.devicePixelRatio()
                picture = picture.scaledToWidth(
                    round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
                )
                picture.setDevicePixelRatio(ratio)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        _typeset(document)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self.page.find(self.search.text())


def _blocks(document: QTextDocument) -> list[QTextBlock]:
    return [document.findBlockByNumber(number) for number in range(document.blockCount())]


def _typeset(document: QTextDocument) -> None:
    """Qt's Markdown takes no style sheet, so spacing, code and tables are dressed afterwards."""
    colours, cursor = theme.current(), QTextCursor(document)
    code = QTextCharFormat()
    code.setFont(theme.font(mono=True))
    cursor.beginEditBlock()
    for block in _blocks(document):
        shape = block.blockFormat()
        fenced = shape.hasProperty(QTextFormat.Property.BlockCodeLanguage)
        cursor.setPosition(block.position())
        if level := shape.headingLevel():
            shape.setTopMargin(22 if level > 1 else 0)
        if fenced:
            shape.setBackground(QColor(colours.window))
            shape.setNonBreakableLines(False)
        elif cursor.currentTable() is None:
            shape.setBottomMargin(4 if block.textList() else 10)
        cursor.setBlockFormat(shape)
        for run in block.textFormats():
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
            if level:
                heading = QTextCharFormat()
                heading.setFont(theme.font(max(2, 15 - 5 * level), bold=True))
                cursor.setCharFormat(heading)
            elif fenced or run.format.fontFixedPitch() or run.format.font().styleHint() == QFont.StyleHint.TypeWriter:
                cursor.mergeCharFormat(code)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            grid = table.format()
            grid.setBorderCollapse(True)
            grid.setBorder(0)
            grid.setCellPadding(6)
            grid.setTopMargin(10)
            grid.setBottomMargin(12)
            table.setFormat(grid)
            _rule(table, QColor(colours.border))
    cursor.endEditBlock()


def _rule(table: QTextTable, ink: QColor) -> None:
    """A line under each row."""
    for row in range(table.rows()):
        for column in range(table.columns()):
            cell = table.cellAt(row, column)
            shape = cell.format().toTableCellFormat()
            shape.setBottomBorder(1)
            shape.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            shape.setBottomBorderBrush(ink)
            cell.setFormat(shape)
