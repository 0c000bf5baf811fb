"""Models that fit their vectors step by step."""
