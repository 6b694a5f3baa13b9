"""Look for a counterexample without SymPy. The way in is ``counterexamples``."""
