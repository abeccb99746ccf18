"""Looking for signs that a score is memory. No probe changes a pass rate."""
