"""Prove a step with SymPy. A fault here could accept a false step; ``steps`` is the way in."""
