"""How much memory this process really has."""

from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

# Streamlit Community Cloud clones an app into this folder, and promises it no more memory than this.
_CLOUD_FOLDER = Path("/mount/src")
_CLOUD_MEMORY = 690 * 2**20
_GROUPS = Path("/sys/fs/cgroup")
_OWN_GROUPS = Path("/proc/self/cgroup")


@cache
def memory_of_the_host() -> int:
    """In bytes: the container's limit, or else the machine's memory, which on Community Cloud is not ours."""
    machine = int(psutil.virtual_memory().total)
    unlimited = _CLOUD_MEMORY if _CLOUD_FOLDER.is_dir() else machine
    return min((limit for limit in _container_limits() if limit < machine), default=unlimited)


def _container_limits() -> list[int]:
    """Of this process's control group and of each one above it, in either version's layout."""
    files = [_GROUPS / "memory.max", _GROUPS / "memory/memory.limit_in_bytes"]
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        group = PurePosixPath(line.split(":", 2)[2].lstrip("/"))
        files += [_GROUPS / own / "memory.max" for own in (group, *group.parents)]
    limits = []
    for file in files:
        with suppress(OSError, ValueError):  # a group with no limit says "max"
            limits.append(int(file.read_text()))
    return limits
