"""Every use of what Streamlit does not document. The upper bound on its version is for these.

The style sheets and scripts in this folder also rest on its `data-testid` names, which the browser tests cover.
"""

import weakref
from collections.abc import Callable

from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime import Runtime, uploaded_file_manager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from samescale.keeping.budget import largest_file

# What `st.container` and the other layout commands return.
Container = DeltaGenerator
UploadedFile = uploaded_file_manager.UploadedFile


def keep_uploads_in_memory() -> None:
    """The web server would otherwise spool any upload over 1 MB to a temporary file. 0 means never."""
    MultiPartParser.spool_max_size = 0


def apply_size_limit() -> None:
    """The server has a limit of its own, which it looks up for each upload and `st.set_option` cannot change."""
    config.set_option("server.maxUploadSize", largest_file())


def release_upload(file_id: str) -> None:
    """Streamlit would keep its copy of a file until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


class OwnSession:
    """The session that is running, for other threads to watch and end. Without a server, it never ends."""

    def __init__(self) -> None:
        self._name = _session_name()
        session = Runtime.instance().get_app_session(self._name) if Runtime.exists() else None
        self._session = weakref.ref(session) if session else lambda: None

    def has_ended(self) -> bool:
        served = self._session() is not None and Runtime.exists()
        return served and not Runtime.instance().is_active_session(self._name)

    def close_if_ended(self) -> None:
        """Streamlit would hold it, with all its state, until some other visitor came or went."""

        def close() -> None:
            if (session := self._session()) and self.has_ended():
                Runtime.instance().close_session(self._name)
                # The server's loop still refers to the last session that it served, and clearing spares the widgets.
                session._session_state = type(session.session_state)()

        _on_the_servers_thread(close)

    def rerun(self) -> None:
        """On the page that it shows."""
        if session := self._session():
            _on_the_servers_thread(lambda: session.request_rerun(session._client_state))


def _session_name() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def _on_the_servers_thread(work: Callable[[], None]) -> None:
    Runtime.instance()._get_async_objs().eventloop.call_soon_threadsafe(work)


def files_served() -> list[str]:
    """Those that this run has put at a download address."""
    if not Runtime.exists():
        return []
    return list(Runtime.instance().media_file_mgr._files_by_session_and_coord.get(_session_name(), {}).values())


def stop_serving(file: str) -> None:
    """Streamlit would serve it until its second sweep after the button was last drawn, which may never come."""
    if Runtime.exists():
        files = Runtime.instance().media_file_mgr
        with files._lock:
            if file in files._file_metadata:
                files._delete_file(file)
