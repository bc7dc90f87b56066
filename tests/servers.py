"""A PostgreSQL server and a Spark session on loopback, for as long as they are needed."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch


def postgresql_tool(name):
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    return Path(initdb).parent / name


@contextmanager
def postgresql():
    """Gives its port."""
    owner = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        if owner:
            shutil.chown(folder, owner)

        def tool(name, *arguments):
            subprocess.run([postgresql_tool(name), "-D", "data", *arguments], cwd=folder, user=owner, check=True)

        tool("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8")
        tool("pg_ctl", "start", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        try:
            yield port
        finally:
            tool("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def psql_session():
    """Gives a function that runs a script, and gives its result as CSV."""
    with postgresql() as port:
        command = [postgresql_tool("psql"), "-Xq", "--csv", "-h", "127.0.0.1", "-p", str(port), "-U", "postgres"]
        command += ["-v", "ON_ERROR_STOP=1"]
        yield lambda script: subprocess.check_output(command, input=script, text=True, stderr=subprocess.PIPE)


@contextmanager
def spark_session(folder, memory="1g"):
    """Local, with two workers."""
    from pyspark.sql import SparkSession

    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.memory": memory,
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": str(folder),
    }
    with patch.dict(os.environ, SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable):
        session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    with session:
        yield session
