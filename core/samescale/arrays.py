"""The kinds of array that are passed around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Long columns are worked through this many rows at a time, which stay in the processor's cache.
BLOCK = 2**15
