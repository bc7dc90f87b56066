"""An analyst's work, kept: on their desk, on the server's shelf, and in links, settings files and projects."""
