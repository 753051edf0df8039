import pytest

from tests.agents.compiler.test_procedures import REACTOR, items_of
from workbench.agents.calls import UnusableReplyError
from workbench.agents.compiler.drafts import AssertionChecker
from workbench.agents.compiler.grounding import require_grounding
from workbench.agents.compiler.names import NameResolver
from workbench.agents.quantities import find_quantities

ABOVE = "The jacket is never more than 15 °C above the reactor (see Section 4.2)."
BELOW = "The pressure stays 10 % below the relief pressure."


def guard(text, assertion):
    require_grounding(AssertionChecker(REACTOR).check(assertion), items_of(text)[0].fragment, NameResolver(REACTOR))


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (ABOVE, "jacket_temperature <= reactor_temperature + 15 [K]", "jacket_temperature <= 15 [degC]"),
        (ABOVE, "jacket_temperature - reactor_temperature <= 15 [K]", "jacket_temperature <= 15 [K]"),
        (
            ABOVE,
            "jacket_temperature - reactor_temperature <= 27 [delta_degF]",
            "jacket_temperature - reactor_temperature <= 288.15 [K]",
        ),
        ("The reactor stays above 15 °C.", "reactor_temperature > 288.15 [K]", "reactor_temperature > 15 [K]"),
        ("反应温度不得低于-10℃。", "反应温度 >= -10 [degC]", "反应温度 >= 10 [degC]"),
        ("夹套温度不得比反应温度高15℃。", "夹套温度 - 反应温度 <= 15 [K]", "夹套温度 - 反应温度 <= 288.15 [K]"),
        (BELOW, "pressure <= 0.9 * relief_pressure", "pressure <= 1.1 * relief_pressure"),
        (BELOW, "pressure <= (1 - 10 [%]) * relief_pressure", "pressure <= relief_pressure"),
        ("The pH is 7.0 ± 0.5.", "6.5 <= pH <= 7.5", "6 <= pH <= 7.5"),
        ("The pH is 7.0 ± 0.5.", "abs(pH - 7) <= 0.5", "pH <= 7"),
        (
            "Stir at 200-400 rpm.",
            "200 [rpm] <= stirrer_speed <= 400 [rpm]",
            "200 [rad/s] <= stirrer_speed <= 400 [rpm]",
        ),
    ],
)
def test_the_guard_compares_quantities_by_meaning(text, right, wrong):
    guard(text, right)
    with pytest.raises(UnusableReplyError):
        guard(text, wrong)


@pytest.mark.parametrize(("text", "unit"), [("grade 8.8 in S355", ""), ("2 in NPT", "in"), ("2 in long", "in")])
def test_in_before_a_name_is_not_inches(text, unit):
    assert find_quantities(text)[0].quantity.unit.text == unit
