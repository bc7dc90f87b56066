"""Keep users' data out of the server's log."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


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
