"""Speed and memory beside scikit-learn. Run with ``python -m tests.benchmarks``."""
