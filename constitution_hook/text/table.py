"""Map each character of a text to one byte, and drop bytes, in bulk."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from constitution_hook.text.view import Memo

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt

# NumPy looks up ten times faster than str.translate, but only pays for its import after this many characters.
_WORTH_NUMPY = 2_000_000
_SHORT = 50
_CHUNK = 1 << 16
_WORTH_INDEXES = range(2000, 1_000_000)  # they take eight bytes each


class ByteTable:
    def __init__(self, byte_of: Callable[[str], int]) -> None:
        """`byte_of` never gives 0, which marks a character not met yet."""
        self._known: Memo[int, int] = Memo(lambda point: byte_of(chr(point)))
        self._ascii = bytes(map(self._known.__getitem__, range(128))).ljust(256)
        self._array: npt.NDArray[np.uint8] | None = None
        self._volume = 0

    def project(self, text: str) -> bytes:
        if text.isascii():
            return text.encode().translate(self._ascii)
        self._volume += len(text)
        if len(text) < _SHORT or (self._volume < _WORTH_NUMPY and "numpy" not in sys.modules):
            return text.translate(self._known).encode("latin-1")
        return b"".join([self._look_up(text[at : at + _CHUNK]) for at in range(0, len(text), _CHUNK)])

    def _look_up(self, text: str) -> bytes:
        import numpy as np

        if self._array is None:
            self._array = np.zeros(0x110000, np.uint8)
        points = np.array([text]).view(np.uint32)
        result = self._array.take(points, mode="wrap").tobytes()
        if 0 not in result:
            return result
        for point in set(points[np.frombuffer(result, np.uint8) == 0].tolist()):
            self._array[point] = self._known[point]
        return self._look_up(text)


def without(codes: bytes, unwanted: int) -> bytes:
    """NumPy does not branch at each byte, which doubles the speed where a sixth of them go."""
    if "numpy" not in sys.modules or len(codes) not in _WORTH_INDEXES:
        return codes.translate(None, bytes([unwanted]))
    import numpy as np

    array = np.frombuffer(codes, np.uint8)
    return bytes(array.take((array != unwanted).nonzero()[0], mode="wrap"))
