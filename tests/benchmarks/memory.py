"""This process's memory, on Linux."""

import re
from pathlib import Path


def megabytes(kind="VmRSS"):
    """VmRSS is the memory in use now, and VmHWM its peak."""
    return (
        int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    )
