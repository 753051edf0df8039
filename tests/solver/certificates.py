"""A certificate as the search writes it, for tests that check it themselves."""

from workbench.solver.certificates import write_down
from workbench.solver.query import SolverQuery
from workbench.solver.terms.compiled import CompiledStudy


def written(study, constraints, clock):
    """The search's proof as a certificate, not yet checked."""
    compiled, names = CompiledStudy(study), tuple(constraints)
    query = SolverQuery(compiled, names, None, None, clock, keep_steps=True, sweeps=False)
    query.decide()
    return write_down(compiled, names, query.proof) if query.proof else None
