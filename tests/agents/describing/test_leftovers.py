import pytest

from tests.agents.describing.drone import drafted, named


@pytest.mark.parametrize(
    ("request_text", "left"),
    [
        ("Design a waterproof drone under 9 kg.", "“waterproof drone”"),
        ("The drone must weigh less than 9 kg without batteries.", "“without batteries”"),
        ("The drone must be foldable at under 9 kg.", "“be foldable”"),
        ("可折叠防水无人机重量不得超过9 kg。", "“可折叠防水无人机重量”"),
        ("The drone must not weigh more than 9 kg.", ""),
        ("The drone mass shall be at most 9 kg, to protect the mast.", ""),
        ("无人机重量不得超过9 kg。", ""),
    ],
)
def test_a_demand_beside_a_limit_is_kept_in_words(request_text, left):
    draft, _ = drafted({"9 kg": named("drone_mass", "at most")}, request_text)

    kept = [entry.reason.rpartition("checks ")[2] for entry in draft.of_kind("words") if entry.clause == 0]
    assert (len(draft.of_kind("constraint")), kept) == (1, [f"{left}."] if left else [])
