"""Refusing a job that would not fit in memory."""

import os
from pathlib import Path

from compoundlab.errors import TooLarge


def free_main_memory() -> int:
    """Bytes that can be allocated now."""
    try:
        import psutil
    except ImportError:  # the tensor code runs with torch and NumPy alone
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    free = psutil.virtual_memory().available
    # Classroom servers give each user a container, whose limit psutil doesn't see.
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (limit := container.read_text().strip()).isdigit():
        free = min(free, int(limit) - psutil.Process().memory_info().rss)
    return int(free)


def check_room(needed: int, free: int, place: object, job: str, advice: str) -> None:
    if needed > free:
        raise TooLarge(f"{job} needs {needed / 1e9:,.1f} GB, and {place} has {free / 1e9:,.1f} GB free. {advice}")
