"""The answers, hints and likely mistakes: one module for each chapter and each lab.

A module's ``EXERCISES`` maps ids to exercises. Readers' saved answers are keyed by those ids, so a
released id is never changed, and never given to another question.
"""
