"""Every use of what Streamlit does not document. The upper bound on its version is for these.

The style sheets and scripts in this folder also rest on its `data-testid` names, which the browser tests cover.
"""

from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from samescale.reading.limits import most_megabytes

# What `st.container` and the other layout commands return.
Container = DeltaGenerator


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
