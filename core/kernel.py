"""Numba kernels that cost nothing until they are first called."""

import functools
from collections.abc import Callable
from typing import Any, cast


@functools.cache
def _cache_class() -> Any:
    from numba.core.caching import FunctionCache
    from numba.core.runtime import rtsys

    class Cache(FunctionCache):
        """Numba's own first sets its whole compiler up, which takes longer than most commands."""

        def load_overload(self, signature: Any, context: Any) -> Any:
            rtsys.initialize(context)
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, context)

    return Cache


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._function = function

    @functools.cached_property
    def _dispatcher(self) -> Any:
        import numba

        dispatcher = numba.njit(self._function, nogil=True, error_model="numpy")
        dispatcher._cache = _cache_class()(self._function)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when one kernel calls another."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first call, cache on disk, and release the interpreter lock while running.

    Numba itself is imported only then, so the window can import any module of kernels. Keep
    a kernel in one file with the kernels and constants it uses: the cache watches only that file.
    Where it uses those of another file, touch its own after changing them.
    """
    return cast(Function, _Kernel(function))
