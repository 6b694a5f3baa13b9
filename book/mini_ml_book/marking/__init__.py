"""The marker: the kinds of exercise, and how each reaches a verdict."""
