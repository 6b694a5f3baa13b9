"""Formulas written as text. One syntax tree is both typeset and checked, so the two agree.

``parse`` reads the formulas and their context. Three folders start from its trees, and
never import one another:

- ``symbolic`` proves a step with SymPy. It alone can accept one.
- ``numeric`` looks for a counterexample without SymPy. It can only refuse a step.
- ``render`` typesets the formulas in the order written.

So "proved" rests on ``parse``, ``symbolic`` and SymPy, and on ``render`` to show what was proved.
``check`` asks both checks, for ``derive``.

A reader's mathematics is only checked, with ``compare``, which is numerical. ``typed`` reads it,
and ``working`` marks a derivation's lines and the answers to formula exercises.
"""
