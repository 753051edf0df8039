"""Describe a problem: a request in words, and any documents, become a draft study.

Code finds the clauses, their numbers and the direction of each limit. A model takes one small step at a time, and
never sees a limit's value while it writes a formula or guesses a number. Every number is quoted or marked as
assumed, every clause is drafted or kept in words, and only what a person accepts goes into the study.
"""
