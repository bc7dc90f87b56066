import re
import subprocess
import sys
import tomllib

from packaging.requirements import Requirement
from packaging.version import Version

import samescale as ss
from tests.support import ROOT


def test_importing_the_package_loads_nothing_heavy():
    script = "import samescale, sys; print(sorted({'pandas', 'sklearn', 'streamlit'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_every_public_name_resolves():
    assert [getattr(ss, name).__name__ for name in ss.__all__] == ss.__all__


def test_the_seeded_script_remakes_the_samples(tmp_path):
    subprocess.run([sys.executable, ROOT / "data/make_samples.py", tmp_path], check=True)
    made = sorted(tmp_path.iterdir())
    assert len(made) >= 5
    assert [path.name for path in made if path.read_bytes() != (ROOT / "data" / path.name).read_bytes()] == []


def test_the_tested_versions_are_within_the_bounds_and_no_untested_streamlit_is():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    tested = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.txt").read_text("utf-8"), re.MULTILINE))
    bounds = {requirement.name: requirement.specifier for requirement in map(Requirement, declared)}
    assert [name for name in bounds if tested[name] not in bounds[name]] == []
    streamlit = Version(tested["streamlit"])
    assert f"{streamlit.major}.{streamlit.minor + 1}" not in bounds["streamlit"]
