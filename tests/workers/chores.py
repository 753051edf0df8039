"""Work for the tests of the pool. A worker finds it by this module's name."""

import os
import time

from workbench.solver.watch import Progress


def cooperate(watch):
    watch.report(Progress("Begun"))
    while not watch.cancelled():
        time.sleep(0.005)
    return "what was found so far"


def hold_the_interpreter(watch):
    watch.report(Progress("Begun"))
    return 9 ** (9**9)


def die_once(mark):
    if not mark.exists():
        mark.touch()
        os._exit(9)
    return "done"


def wait_for(path, watch):
    watch.report(Progress("Begun"))
    while not path.exists():
        time.sleep(0.005)
    return os.getpid()


def identify(study):
    return id(study), study


def count_studies():
    import gc

    from workbench.study.model import Study

    gc.collect()
    return sum(isinstance(each, Study) for each in gc.get_objects())


def chatter():
    print("noise", flush=True)
    os.write(1, b"more noise")
    yield from range(3)
