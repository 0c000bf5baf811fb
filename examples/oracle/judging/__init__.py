"""Asking a port, and giving the verdict."""
