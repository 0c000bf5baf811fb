"""Scripts that build on fruitfly.py. README.md in this folder lists them."""
