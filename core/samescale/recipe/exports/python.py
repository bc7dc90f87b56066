"""A recipe as a script that needs only NumPy, pandas and scikit-learn."""

from collections.abc import Sequence

from samescale.recipe.exports.formulas import Writer, write_outputs
from samescale.recipe.parts import Contents
from samescale.scaling.language import Function

_TOP = '''"""Scale a table with parameters fitted on {rows:,} rows: python THIS_FILE in.csv out.csv

Nothing is refitted. To use it in a scikit-learn pipeline, import `scaler`.
"""

import sys

import numpy as np
import pandas as pd
{imports}from sklearn.preprocessing import FunctionTransformer


def either(values, fallback):
    return np.where(np.isnan(values), fallback, values)
'''
_WORDS = '''

def words(values):
    """As text, with the code 3.0 written as 3."""
    return values.astype(object).map(lambda v: str(int(v) if isinstance(v, float) and v.is_integer() else v).strip())
'''
_RANKS = '''

def ranks(values, knots):
    """The share of training values below each value; a tie gets the middle of its ranks."""
    knots, shares = np.array(knots), np.linspace(0, 1, len(knots))
    middle = (np.interp(values, knots, shares) - np.interp(-values, -knots[::-1], -shares[::-1])) / 2
    return np.where(values <= knots[0], 0, np.where(values >= knots[-1], 1, middle))
'''
_END = """    return result


scaler = FunctionTransformer(scale)

if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1], dtype={identifiers!r}, keep_default_na=False, na_values=["", " ", "NA", "N/A"])
    scaler.transform(table).to_csv(sys.argv[2], index=False)
"""


class _Python(Writer):
    """Users' text enters only through `repr`."""

    null = "np.nan"

    def __init__(self) -> None:
        self.lines: dict[str, list[str]] = {}
        self.helpers: dict[str, None] = {}
        self.knots: list[Sequence[float]] = []
        self.normal = False

    def number(self, value: float, column: str, meaning: str) -> str:
        return f"({value!r})" if value < 0 else repr(value)

    def text(self, value: str) -> str:
        return repr(value) if value else "None"

    def call(self, function: Function, *arguments: str) -> str:
        return f"np.{'log' if function == 'LN' else function.lower()}({', '.join(arguments)})"

    def when(self, condition: str, then: str, otherwise: str) -> str:
        return f"np.where({condition}, {then}, {otherwise})"

    def either(self, value: str, fallback: str) -> str:
        return f"either({value}, {fallback})"

    def least(self, values: Sequence[str]) -> str:
        return f"np.minimum.reduce([{', '.join(values)}])"

    def measure(self, column: str) -> str:
        return f"table[{column!r}].astype(float)"

    def is_blank(self, column: str) -> str:
        return f"table[{column!r}].isna()"

    def is_among(self, column: str, words: Sequence[str], *, any_case: bool) -> str:
        self.helpers[_WORDS] = None
        return f"words(table[{column!r}]){'.str.lower()' if any_case else ''}.isin({list(words)!r})"

    def ranks(self, value: str, knots: Sequence[float], normal: bool) -> str:
        self.helpers[_RANKS], self.normal = None, self.normal or normal
        self.knots.append(knots)
        shares = f"ranks({value}, KNOTS[{len(self.knots) - 1}])"
        return f"ndtri(np.clip({shares}, 1e-7, 1 - 1e-7))" if normal else shares

    def keep(self, stage: str, name: str, formula: str) -> str:
        self.lines.setdefault(stage, []).append(f"        {name!r}: {formula},\n")
        return f"{stage}[{name!r}]"


def python_script(contents: Contents) -> str:
    out = _Python()
    outputs = write_outputs(contents, out)
    top = _TOP.format(rows=contents.origin.count, imports="from scipy.special import ndtri\n" * out.normal)
    knots = "\n\nKNOTS = [\n" + "".join(f"    {list(run)!r},\n" for run in out.knots) + "]\n" if out.knots else ""
    stages = "".join(f"    {stage} = {{\n{''.join(lines)}    }}\n" for stage, lines in out.lines.items())
    results = "".join(f"    result[{name!r}] = {formula}\n" for name, formula in outputs.items())
    end = _END.format(identifiers=dict.fromkeys(contents.identifiers, "str"))
    return f"{top}{''.join(out.helpers)}{knots}\n\ndef scale(table):\n{stages}    result = table.copy()\n{results}{end}"
