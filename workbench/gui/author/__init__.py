"""Author mode: editors for a study's draft. Every change is one undoable edit, and none reaches the file until Save."""
