"""The commands among pipes, permissions and signals."""

import io
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from samescale.cli import commands, main
from tests.support import ROOT, as_written

COMMAND = [sys.executable, "-m", "samescale"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes, devices or signals")


@pytest.fixture(autouse=True)
def fitted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "data/hotel_next_month.csv", "new.csv")
    assert main(["fit", str(ROOT / "data/hotel.csv"), "--features", "Nights,Nightly rate", "-o", "r.json"]) == 0


def test_a_crash_is_not_drift(monkeypatch):
    monkeypatch.setattr(commands, "check_contents", lambda *arguments: 1 / 0)
    assert main(["check", "r.json", "new.csv"]) == 3


@posix_only
def test_a_closed_pipe_is_not_drift():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "check", "r.json", "new.csv"], stdout=writing, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_an_output_keeps_its_mode_and_a_read_only_one_is_left_alone():
    output = Path("out.csv")
    for mode, status in ((0o600, 0), (0o664, 0), (0o444, 2)):
        output.write_text("old")
        output.chmod(mode)
        assert main(["apply", "r.json", "new.csv", "-o", "out.csv"]) == status
        assert (stat.S_IMODE(output.stat().st_mode), output.read_text() == "old") == (mode, bool(status))


@posix_only
def test_standard_output_by_name_is_added_to_a_log():
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        subprocess.run([*COMMAND, "export", "r.json", "--to", "sql", "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text().startswith("earlier\n-- Scales")


def test_a_dash_is_standard_input_or_output(monkeypatch, capfdbinary):
    def piped(command, data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return main(command.split()), capfdbinary.readouterr().out

    batch = Path("new.csv").read_bytes()
    status, scaled = piped("apply r.json - -o -", batch)
    assert status == 0 and len(as_written(scaled)) == 151 and not Path("-").exists()
    assert piped("apply - new.csv -o -", Path("r.json").read_bytes()) == (0, scaled)
    assert [piped(command, batch)[0] for command in ("check r.json -", "check - -", "profile -")] == [1, 2, 0]
    monkeypatch.setenv("SAMESCALE_MAX_MB", "1")
    assert piped("profile -", batch * 200)[0] == 2


ROWS = "".join(f"{n % 9 + 1},{100 + n}\n" for n in range(30))


@pytest.mark.parametrize("command", ["apply r.json in.csv -o out.csv", "check r.json in.csv"])
@pytest.mark.parametrize(
    ("above", "below", "flags", "lost"),
    [
        ("", "\n3,\n", "", False),
        ("", "3,120,7\n4,121\n", "", True),
        ("", "3,about 120\n", "", True),
        ("", "3,#DIV/0!\n", "", True),
        ("Report\n", "", "", True),
        ("Report\n", "", " --header-row 2", False),
    ],
)
def test_strict_fails_where_a_row_is_set_aside_or_a_cell_is_not_read(command, above, below, flags, lost):
    Path("in.csv").write_text(f"{above}Nights,Nightly rate\n{ROWS}{below}")
    assert (main(f"{command}{flags}".split()) == 2) == lost
    assert not (lost and Path("out.csv").exists())
    assert main(f"{command} --no-strict".split()) != 2


def test_a_saved_index_and_a_guarded_name_pass_through_and_convert_back(capfd):
    Path("in.csv").write_text(",=total,-low\n0,1,5\n1,2,6\n2,6,9\n")
    assert main(["fit", "in.csv", "--scaler", "minmax", "-o", "r.json"]) == 0
    assert main(["apply", "r.json", "in.csv", "-o", "scaled.csv"]) == 0
    assert "apostrophe" in capfd.readouterr().err
    assert main(["apply", "r.json", "scaled.csv", "--inverse", "-o", "back.csv"]) == 0
    assert Path("back.csv").read_text() == Path("in.csv").read_text().replace("=", "'=")


@posix_only
def test_sigterm_leaves_no_draft(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        main(["apply", "r.json", "new.csv", "-o", "out.csv"])
    assert sorted(path.name for path in Path().iterdir()) == ["new.csv", "r.json"]


@posix_only
def test_sigterm_stops_the_server():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"}
    command = psutil.Popen([*COMMAND, "app", "--port", str(port)], env=quiet, stdout=subprocess.PIPE)
    while not (servers := command.children()):
        time.sleep(0.05)
    command.stdout.readline()  # it has started
    command.terminate()
    try:
        assert (command.wait(30), servers[0].is_running()) == (143, False)
    finally:
        if servers[0].is_running():
            servers[0].kill()


def test_notes_stay_out_of_the_output_when_stderr_is_closed(monkeypatch, capfdbinary):
    Path("in.csv").write_text("Nights,Nightly rate\n3,\n4,120\n")
    capfdbinary.readouterr()
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["apply", "r.json", "in.csv", "-o", "-"]) == 0
    assert len(as_written(capfdbinary.readouterr().out)) == 3


@posix_only
def test_an_input_on_standard_input_is_not_overwritten():
    with Path("new.csv").open("rb") as batch:
        assert subprocess.run([*COMMAND, "apply", "r.json", "-", "-o", "new.csv"], stdin=batch).returncode == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize("command", ["apply r.json new.csv -o -", "check r.json new.csv"])
def test_a_full_standard_output_is_one_line(command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *command.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "cannot be written" in done.stderr and "Traceback" not in done.stderr


def test_redirected_output_keeps_its_minus_signs_in_any_code_page():
    Path("cold.csv").write_text("id,t\na,-5.5\nb,-7\nc,-12.25\n")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert "−12" in subprocess.check_output([*COMMAND, "profile", "cold.csv"], env=environment).decode()
