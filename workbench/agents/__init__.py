"""Roles that a language model may fill: planner, executor, reviewer, negotiator, compliance and compiler.

Code owns the control flow. A reply is data: it is validated, passes a gate, and is then judged like anyone else's
proposal, so nothing here can change a verdict. No endpoint is contacted until the user names one.
"""
