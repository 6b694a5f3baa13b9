"""Tools for real tables: check one, compare models on it, explain one and decide with it."""
