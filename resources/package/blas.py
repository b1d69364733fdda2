"""Keeps BLAS to one thread during a call from Python, as the command does for its process."""

import functools
import sys
from typing import Any

from threadpoolctl import ThreadpoolController


def one_blas_thread() -> Any:
    """A context. On a busy machine, BLAS's threads make a fit up to twenty times slower."""
    return _libraries(len(sys.modules)).limit(limits=1, user_api="blas")


@functools.lru_cache(1)
def _libraries(_module_count: int) -> Any:
    """Finding them is slow, and only an import can have added one."""
    return ThreadpoolController()
