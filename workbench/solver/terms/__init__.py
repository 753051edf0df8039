"""A study's formulas as one shared graph of terms, which proofs and searches both read."""
