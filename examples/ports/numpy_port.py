"""The NumPy port: a fast fly with the reference's hashes, bit for bit.

Import NumpyFly from here. Its parts are in arrays/, and need NumPy and numba.
Run as a program, this file speaks the oracle's protocol.
"""

import sys
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from .arrays.fly import NumpyFly

__all__ = ["NumpyFly"]

if __name__ == "__main__":
    from .arrays.stages import main

    main()
