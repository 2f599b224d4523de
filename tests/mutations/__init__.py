"""`make mutations`: plant one-line changes, and see that each makes the right stages stale."""
