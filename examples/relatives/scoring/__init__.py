"""How the scripts of the folder above train, judge and report."""
