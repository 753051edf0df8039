from tests.agents.describing.drone import drafted, estimate
from workbench.agents.describing.deciding import with_rest_accepted
from workbench.agents.describing.writing import study_text
from workbench.study.reader import read_draft


def test_accepted_formulas_that_wait_for_a_missing_figure_are_kept_beside_their_requirement():
    draft, _ = drafted({"frame_mass": estimate(None, None, None)})

    study, _ = read_draft(study_text(with_rest_accepted(draft)))

    assert study.unchecked["total_mass_upper_limit"].reason.endswith(
        "Its draft: total_mass < 9 [kg]; total_mass = frame_mass + parcel_mass + pack_energy / cell_energy"
    )
