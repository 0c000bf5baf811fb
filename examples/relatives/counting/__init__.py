"""Models that count, and then weigh or shrink the counts."""
