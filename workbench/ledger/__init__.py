"""The audit file, evidence, keys and signed documents.

- A record is on disk before it is acknowledged, and its line is never changed afterwards, not even by a merge.
- Each record's hash covers all before it. Only an audit hash that was kept elsewhere can show that the end was cut off.
- An obligation's state is computed from evidence and from the study as it is now: nothing can set it.
- Signatures and the rules of approval are checked whenever a document is read. No rule trusts a signer's clock.
- Nothing here starts a tool of its own accord, so reading a study's status runs no code from it.
"""
