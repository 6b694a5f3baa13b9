"""Read mathematics as people type it: for formula exercises, and for a reader's working."""
