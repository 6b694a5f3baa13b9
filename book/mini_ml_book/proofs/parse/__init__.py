"""Read formulas, definitions and assumptions into syntax trees. Both checks trust this."""
