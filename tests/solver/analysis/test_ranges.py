import math

import pytest

from tests.negotiation.studies import PATIENCE, STUDIES, study_of
from workbench.solver.analysis.ranges import feasible_ranges
from workbench.study.reader import load


def test_each_end_of_a_disc_is_bracketed():
    study = study_of(
        variables={"x": {"range": [-9, 9]}, "y": {"range": [-9, 9]}}, constraints={"disc": "(x - 1)^2 + (y + 2)^2 <= 2"}
    )
    ranges = feasible_ranges(study, time_limit=PATIENCE)
    for name, centre in (("x", 1), ("y", -2)):
        low, high = ranges[name].low, ranges[name].high
        assert low.proved <= centre - math.sqrt(2) <= low.reached
        assert high.reached <= centre + math.sqrt(2) <= high.proved
        assert float(high.proved - low.proved) == pytest.approx(float(high.reached - low.reached), rel=1e-4)


def test_stock_sizes_range_over_those_that_pass():
    study = load(STUDIES / "stock_sizes.yaml", {"max_bore": "55 mm"})
    bore = feasible_ranges(study, time_limit=PATIENCE)["bore"]
    assert (bore.low.reached, bore.high.reached) == (40, 50)


def test_a_paradox_has_no_ranges():
    assert feasible_ranges(load(STUDIES / "l3_degradation.yaml"), time_limit=PATIENCE) == {}
