"""Start the dashboard, and stop it with the command."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from samescale.reading.limits import most_megabytes

OPENING_FILE = "SAMESCALE_FILE"
_SECONDS_TO_STOP = 3


def run_dashboard(options: argparse.Namespace) -> int:
    """From a checkout, or from the copy of the pages inside an installed package."""
    environment = dict(os.environ)
    if options.file:
        from samescale.keeping.opening import open_path

        open_path(options.file)  # a bad file is better refused here than in a browser
        environment[OPENING_FILE] = str(options.file.resolve())
    package = Path(__file__).resolve().parents[1]
    checkout = package.parents[1]
    home = checkout if (checkout / "dashboard.py").exists() and package.parent.name == "core" else package / "_app"
    # Streamlit would otherwise listen on every interface. It finds the theme in its working folder.
    command = [sys.executable, "-m", "streamlit", "run", "dashboard.py", "--server.address", "127.0.0.1"]
    # Or a web page could reach the dashboard through a name of its own that it points at this machine.
    command += ["--server.allowedHosts", "127.0.0.1", "--server.allowedHosts", "localhost"]
    most_megabytes()  # a bad setting is better refused here too
    if options.port:
        command += ["--server.port", str(options.port)]
    server = subprocess.Popen(command, cwd=home, env=environment)
    try:
        return server.wait()
    finally:
        _stop(server)


def _stop(server: "subprocess.Popen[bytes]") -> None:
    server.terminate()
    try:
        server.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:  # it waits for a page that is still being worked out
        server.kill()
        server.wait()
