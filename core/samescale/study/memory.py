"""Hand freed memory back. Allocators keep it for later, and a host's limit counts it."""

import ctypes
import platform
from functools import cache

import pyarrow as pa

# From glibc's malloc.h.
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8


@cache
def use_system_allocator() -> None:
    """For a whole process. Arrow's own allocator holds on to more than a file's size after reading it."""
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        # It would give each thread a heap of its own, and keep up to 64 MB at the end of each.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        # Large blocks then stay out of the heap, whose holes would go on counting.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def release_memory() -> None:
    pa.system_memory_pool().release_unused()  # with glibc this is malloc_trim, so it serves NumPy too
