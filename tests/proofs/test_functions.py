import threading

from flint import arb, ctx

from workbench.formulas.rigorous.exact import precision
from workbench.proofs import functions


def test_the_checker_leaves_the_precision_alone_while_another_thread_evaluates():
    entered, seen = threading.Event(), []

    def formula(x):
        seen.append(ctx.prec)
        entered.set()
        return arb.exp(x)

    checker = threading.Thread(target=functions.enclosed, args=(formula, 1))
    with precision(64):
        checker.start()
        assert not entered.wait(0.05)
    checker.join()
    assert seen == [functions.PRECISION]
