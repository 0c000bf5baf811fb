"""What a port is asked."""
