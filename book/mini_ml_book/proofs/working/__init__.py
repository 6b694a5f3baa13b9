"""Mark a reader's own working of a derivation, line by line and without SymPy."""
