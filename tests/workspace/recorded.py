"""A run with a paradox, a decision and a design, for the tests of reviews, bundles and reports."""

import shutil
from fractions import Fraction

from workbench.locations import BUNDLED_STUDIES
from workbench.negotiation.builder import build_menu
from workbench.workspace.workspace import Workspace

MARKUP = '<script>alert(1)</script> <b>bold</b> & "{{ 7 * 7 }}"'


def driving(folder, name="l3_degradation.yaml"):
    return shutil.copyfile(BUNDLED_STUDIES / name, folder / name)


def negotiate(workspace, reason=MARKUP):
    """Run into the paradox, allow harder braking from a menu with a margin of 10 %, and converge."""
    workspace.run()
    menu = build_menu(workspace.snapshot.study, margin=Fraction(1, 10))
    option = next(each for each in menu.options if each.title == "Raise max_deceleration")
    workspace.relax(option.recommended_changes, reason=reason, by="Chief engineer", menu=menu, choice=option.id)
    workspace.run()
    return menu


def decided(folder, reason=MARKUP):
    path = driving(folder)
    with Workspace.open(path) as workspace:
        negotiate(workspace, reason)
    return path
