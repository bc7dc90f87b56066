"""Keep an upload off the server's disk and out of its log."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from starlette.formparsers import MultiPartParser

P = ParamSpec("P")
T = TypeVar("T")


def keep_uploads_in_memory() -> None:
    """The web server would otherwise spool any upload over 1 MB to a temporary file. 0 means never."""
    MultiPartParser.spool_max_size = 0


def discreetly(work: Callable[P, T]) -> Callable[P, T]:
    """Streamlit logs an uncaught error, whose message may quote a name or a cell. Only its kind and place go on."""

    @wraps(work)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return work(*args, **kwargs)
        except Exception as error:
            message = f"Samescale met a {type(error).__name__}. Its details are withheld, as they may quote your data."
            withheld = RuntimeError(message).with_traceback(error.__traceback__)
        raise withheld

    return guarded
