"""A text file's lines, found without copying it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Mask, Positions
from samescale.cached import cached_property
from samescale.reading.cells import Texts, matching

_CHUNK = 2**20


class Lines:
    """`data` is UTF-8, and its lines end in a line feed. They are numbered from 1."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.quoted = b'"' in data
        codes = np.frombuffer(data, np.uint8)
        ends = [np.flatnonzero(codes[at : at + _CHUNK] == 10) + (at + 1) for at in range(0, len(data), _CHUNK)]
        unended = [] if data.endswith(b"\n") else [[len(data)]]
        self._offsets = np.concatenate([[0], *ends, *unended], dtype=np.int64)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def span(self, first: int, last: int) -> slice:
        """Of the bytes."""
        return slice(int(self._offsets[min(first - 1, len(self))]), int(self._offsets[min(last, len(self))]))

    def texts(self) -> Texts:
        return pa.LargeStringArray.from_buffers(len(self), pa.py_buffer(self._offsets), pa.py_buffer(self.data))

    def blank(self, separator: str, after: int) -> Positions:
        """Those with nothing but separators, other than within a quoted cell."""
        filler = f'{separator} \t\r\n"'.encode()
        first_bytes = np.frombuffer(self.data, np.uint8)[self._offsets[after:-1]]
        possible = after + np.flatnonzero(np.isin(first_bytes, list(filler)))
        pattern = "^[" + "".join(f"\\x{code:02x}" for code in filler) + "]*$"
        if 10 * len(possible) > len(self):
            found = after + np.flatnonzero(matching(self.texts()[after:], pattern))
        else:
            found = possible[matching(self.texts().take(possible), pattern)]
        return (found[~self._continued[found]] if len(found) and self.quoted else found) + 1

    def row_start(self, line: int) -> int:
        """This line, or the earlier one on which its row starts."""
        if line == 1 or not self.quoted or line > len(self):
            return line
        return int(np.flatnonzero(~self._continued[:line])[-1]) + 1

    @cached_property
    def _continued(self) -> Mask:
        """Whether each line starts inside a quoted cell. A quote within a cell, as in 5" pipe, opens none."""
        continued = np.zeros(len(self), dtype=bool)
        odd = np.flatnonzero(np.asarray(pc.count_substring(self.texts(), '"')) % 2)
        opens = matching(self.texts().take(odd), r'(^|[,;|\t])"([^"]|"")*$')
        opened = None
        for place, could_open in zip(odd.tolist(), opens.tolist(), strict=True):
            if opened is not None:
                continued[opened + 1 : place + 1] = True
                opened = None
            elif could_open:
                opened = place
        return continued
