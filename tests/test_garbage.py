import gc
import weakref

import pytest

from workbench.garbage import GarbageCollector


class Loop:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector():
    collector = GarbageCollector()
    gc.collect(1)
    yield collector
    gc.enable()


def test_a_round_frees_new_garbage(collector):
    loops = [weakref.ref(Loop()) for _ in range(2000)]
    collector.make()
    assert not any(loop() for loop in loops)


def test_a_flood_of_new_objects_is_left_for_the_full_collection(collector):
    loops = [weakref.ref(Loop()) for _ in range(20_000)]
    collector.make()
    assert all(loop() for loop in loops)
    gc.collect()
    assert not any(loop() for loop in loops)
