"""The parts of the NumPy port. Begin with fly.py."""
