"""Run an exported script as its user would, but in this process."""

import sys
from unittest.mock import patch

import pandas as pd

from samescale.recipe.exports.python import python_script


def run_script(recipe, data, folder, **options):
    """What it writes for a file with these bytes, as text."""
    (folder / "in.csv").write_bytes(data)
    with patch.object(sys, "argv", ["scale.py", str(folder / "in.csv"), str(folder / "out.csv")]):
        exec(python_script(recipe.contents), {"__name__": "__main__"})
    return pd.read_csv(folder / "out.csv", dtype=str, keep_default_na=False, **options)
