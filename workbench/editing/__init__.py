"""Edits to a study's text that keep the author's comments, order, style and line ends.

Every edit is read back before it is returned: the new text says exactly what was asked, or there is an EditError.
"""
