"""Keep an upload within its limit, off the server's disk and out of its log."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from samescale.reading.limits import most_megabytes

P = ParamSpec("P")
T = TypeVar("T")


def keep_uploads_in_memory() -> None:
    """The web server would otherwise spool any upload over 1 MB to a temporary file. 0 means never."""
    MultiPartParser.spool_max_size = 0


def apply_size_limit() -> None:
    """The server has a limit of its own, which it looks up for each upload and `st.set_option` cannot change."""
    config.set_option("server.maxUploadSize", most_megabytes())


def release_upload(file_id: str) -> None:
    """Streamlit would keep its copy of a file until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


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
