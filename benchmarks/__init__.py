"""pliant against its peers at equal quality, and against its budgets: `python -m benchmarks`."""
