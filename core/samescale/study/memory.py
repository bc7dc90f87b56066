"""Hand freed memory back. Allocators keep it for later, and a host's limit counts it."""

import pyarrow as pa


def use_system_allocator() -> None:
    """For a whole process. Arrow's own allocator holds on to more than a file's size after reading it."""
    pa.set_memory_pool(pa.system_memory_pool())


def release_memory() -> None:
    pa.system_memory_pool().release_unused()  # with glibc this is malloc_trim, so it serves NumPy too
