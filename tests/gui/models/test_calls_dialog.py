from workbench.gui.models.calls_dialog import CallsDialog


def test_the_calls_titles_do_not_overlap(shell, settle):
    dialog = CallsDialog(shell.window, "Calls", "", [("Planner", "one"), ("Reviewer", "two")])
    dialog.open()
    settle()
    first, second = (dialog.titles.visualItemRect(dialog.titles.item(row)) for row in (0, 1))
    assert second.top() - first.top() >= dialog.titles.sizeHintForRow(0)
    dialog.accept()
