"""The audit file, evidence, keys and signed documents.

A record is on disk before it is acknowledged, and is never changed afterwards. An obligation's state is computed
from evidence and from the study as it is now: nothing can set it.
"""
