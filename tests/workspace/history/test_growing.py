from workbench.workspace.history.growing import GrowingList


def test_a_shorter_sequence_stays_as_it_was_and_can_grow_another_way():
    one = GrowingList().plus("a")
    first, second = one.plus("b"), one.plus("c")
    assert (list(one), list(first), list(second)) == (["a"], ["a", "b"], ["a", "c"])
    assert (one[-1], first[-1], first[:1]) == ("a", "b", ["a"])
