"""What each exercise is tried on, and the mistakes that have hints."""
