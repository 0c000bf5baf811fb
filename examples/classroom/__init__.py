"""Labs, their checker and the explorer."""
