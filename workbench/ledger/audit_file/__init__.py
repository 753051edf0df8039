"""The audit file: a chain of hashed and signed records, which has one writer and is only ever added to."""
