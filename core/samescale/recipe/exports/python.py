"""A recipe as a script that needs only NumPy, pandas and scikit-learn."""

from collections.abc import Mapping, Sequence

from samescale.reading.dialect import ALIGNED
from samescale.reading.missing import IN_NUMBERS, IN_TEXT
from samescale.reading.table import usual_decimal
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
    """As text without padding, with the code 3.0 written as 3."""
    texts = [str(int(v) if isinstance(v, float) and v.is_integer() else v).strip() for v in values]
    return pd.Series(texts, values.index, object).mask(values.isna(), "")
'''
_KNOWN = """

def known(name, texts, expected, values):
    if (unknown := texts[~texts.isin(expected)]).size:
        raise ValueError(f"{name!r} has the unknown word {unknown.iloc[0]!r}")
    return values
"""
_ADD = """

def add(table, name, values):
    while name in table.columns:
        name += " (new)"
    table[name] = values
"""
_RANKS = '''

def ranks(values, knots):
    """The share of training values below each value; a tie gets the middle of its ranks."""
    knots, shares = np.array(knots), np.linspace(0, 1, len(knots))
    middle = (np.interp(values, knots, shares) - np.interp(-values, -knots[::-1], -shares[::-1])) / 2
    return np.where(values <= knots[0], 0, np.where(values >= knots[-1], 1, middle))
'''
_END = '''    return result


scaler = FunctionTransformer(scale)

# A file is expected to be laid out as the training file was. Edit these if it is not.
ENCODING, SEPARATOR, HEADER_LINE = {encoding!r}, {separator!r}, {header_row!r}  # line 0 for no header
DECIMAL_MARKS = {marks}
LEVELS = {levels}
TEXT_GAPS = {text_gaps!r}
NUMBER_GAPS = {number_gaps!r}


def read(path):
    """Every cell as text, so that NA and 01 stay as they are."""
    options = {{"sep": SEPARATOR, "encoding": ENCODING, "skiprows": max(HEADER_LINE - 1, 0)}}
    table = pd.read_csv(path, header=None, dtype=str, keep_default_na=False, **options).fillna("")
    names = [" ".join(name.split()) if HEADER_LINE else f"Column {{n}}" for n, name in enumerate(table.iloc[0], 1)]
    if lacking := [name for name in [*DECIMAL_MARKS, *LEVELS] if names.count(name) != 1]:
        raise ValueError(f"expected one column {{lacking[0]!r}} on line {{HEADER_LINE}}, split by {{SEPARATOR!r}}")
    rows = table.iloc[1:] if HEADER_LINE else table
    blank = rows.apply(lambda cells: cells.str.strip(" ,;") == "").all(axis=1)
    return rows[~blank].set_axis(names, axis=1)


def interpret(table):
    values = table.copy()
    for name, mark in DECIMAL_MARKS.items():
        texts = table[name].str.strip()
        texts = texts.mask(texts.str.casefold().isin(NUMBER_GAPS))
        pointed = texts.str.translate(str.maketrans(",.", ".,")) if mark == "," else texts
        if (bad := texts[texts.notna() & ~np.isfinite(pd.to_numeric(pointed, errors="coerce"))]).size:
            raise ValueError(f"{{name!r}} has {{bad.iloc[0]!r}}, not a plain number with the decimal mark {{mark!r}}")
        values[name] = pointed.astype(float)
    for name, levels in LEVELS.items():
        values[name] = table[name].mask(table[name].str.strip().isin(set(TEXT_GAPS) - set(levels)))
    return values


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"Usage: python {{sys.argv[0]}} in.csv out.csv")
    try:
        table = read(sys.argv[1])
        result = scaler.transform(interpret(table))
{restore}        result.to_csv(sys.argv[2], index=False)
    except (OSError, ValueError) as error:
        sys.exit(" ".join(f"Could not scale {{sys.argv[1]}}: {{error}}".split()))
'''


class _Python(Writer):
    """Users' text enters only through `repr`."""

    null = "np.nan"

    def __init__(self) -> None:
        self.lines: dict[str, list[str]] = {"text": []}  # every other stage may use this one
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

    def words(self, column: str, *, lower: bool) -> str:
        self.helpers[_WORDS] = None
        return self.keep("text", column, f"words(table[{column!r}]){'.str.lower()' if lower else ''}")

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        return f"{text}.isin({list(words)!r})"

    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        self.helpers[_KNOWN] = None
        return f"known({column!r}, {text}, {list(words)!r}, {value})"

    def ranks(self, value: str, knots: Sequence[float], normal: bool) -> str:
        self.helpers[_RANKS] = None
        self.normal = self.normal or normal
        self.knots.append(knots)
        shares = f"ranks({value}, KNOTS[{len(self.knots) - 1}])"
        return f"ndtri(np.clip({shares}, 1e-7, 1 - 1e-7))" if normal else shares

    def keep(self, stage: str, name: str, formula: str) -> str:
        self.lines.setdefault(stage, []).append(f"        {name!r}: {formula},\n")
        return f"{stage}[{name!r}]"


def python_script(contents: Contents) -> str:
    out = _Python()
    outputs = write_outputs(contents, out)
    top = _TOP.format(rows=contents.origin.count, imports="from scipy.special import ndtri\n" if out.normal else "")
    knots = "\n\nKNOTS = [\n" + "".join(f"    {list(run)!r},\n" for run in out.knots) + "]\n" if out.knots else ""
    stages = "".join(f"    {stage} = {{\n{''.join(lines)}    }}\n" for stage, lines in out.lines.items() if lines)
    results = "".join(f"    result[{column.name!r}] = {outputs.pop(column.name)}\n" for column in contents.columns)
    results += "".join(f"    add(result, {name!r}, {formula})\n" for name, formula in outputs.items())
    helpers = "".join(out.helpers) + (_ADD if outputs else "")
    return f"{top}{helpers}{knots}\n\ndef scale(table):\n{stages}    result = table.copy()\n{results}{_end(contents)}"


def _end(contents: Contents) -> str:
    """The part of the script that reads and writes a file, with the training file's rules."""
    rules = contents.file_rules
    categories = contents.equation.categories if contents.equation else {}
    usual = rules.decimal or usual_decimal(rules.separator)
    levels = {c.name: c.levels for c in contents.columns if c.levels} | dict(categories)
    return _END.format(
        encoding="utf_8_sig" if rules.encoding in (None, "utf_8") else rules.encoding,
        separator=r"\s+" if rules.separator == ALIGNED else rules.separator or ",",
        header_row=1 if rules.header_row is None else rules.header_row,
        marks=_listing({c.name: c.rule.decimal or usual for c in contents.columns if not c.levels}),
        levels=_listing({name: list(own) for name, own in levels.items()}),
        text_gaps=sorted(IN_TEXT),
        number_gaps=sorted(IN_NUMBERS),
        restore="".join(f"        result[{name!r}] = table[{name!r}]\n" for name in categories),
    )


def _listing(entries: Mapping[str, object]) -> str:
    return "{\n" + "".join(f"    {name!r}: {value!r},\n" for name, value in entries.items()) + "}" if entries else "{}"
