"""The three planners on real pages: `python -m benchmarks.planning CORPUS`."""
