"""Typeset formulas and chains of steps. Nothing here decides whether a step is true."""
