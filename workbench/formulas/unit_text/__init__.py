"""Units and quantities as engineers write them: their spellings, their meanings, and those that have two."""
