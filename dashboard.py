"""Start with `streamlit run dashboard.py`."""

from pages._ui import shell

shell.main()
