"""Author mode's pages, each of which edits one part of the draft."""
