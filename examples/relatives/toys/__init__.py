"""Phrases, memory and self-supervision, at toy size."""
