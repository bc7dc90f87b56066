"""Run an exported script as its user would, but in this process."""

import sys
from unittest.mock import patch

import pandas as pd

from samescale.recipe.exports.python import python_script


def run_script(recipe, data, folder, **options):
    """What it writes for a file with these bytes, as text."""
    (folder / "in.csv").write_bytes(data)
    with patch.object(sys, "argv", ["scale.py", str(folder / "in.csv"), str(folder / "out.csv")]):
        exec(python_script(recipe.contents), script := {"__name__": "__main__"})
    options = {"sep": script["OUTPUT"]["sep"], "dtype": str, "keep_default_na": False, **options}
    written = pd.read_csv(folder / "out.csv", **options)
    for name in written.columns.intersection(recipe.parameters.index) if script["OUTPUT"]["decimal"] == "," else ():
        assert not written[name].str.contains(".", regex=False).any()
        written[name] = written[name].str.replace(",", ".")
    return written
