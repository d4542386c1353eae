"""Questions about every possible step, answered by Z3."""
