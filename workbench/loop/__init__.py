"""The convergence loop: a graph of tasks, gradients, held constraints and locks.

A proposal has no authority: only the assertion engine passes it, and only the solver's proof makes a paradox. A
held constraint stays held, and a variable locks only when a full design is known to extend the locked values. A
step is plain data, and `state.apply` turns it into the next state with no solver, so a run replays from its record.
"""
