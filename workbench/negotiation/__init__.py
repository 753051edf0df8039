"""From a paradox to the engineer's choice: the menu of options, custom values and trade-off curves.

Every option that claims to end a paradox carries a design that the assertion engine accepted with exactly the numbers
shown. Nothing here changes a study: a choice takes effect only as a decision in the workspace.
"""
