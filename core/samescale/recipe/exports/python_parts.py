"""The fixed parts of an exported script."""

TOP = '''"""Scale a table with parameters fitted on {rows:,} rows: python THIS_FILE in.csv out.csv

Nothing is refitted. To use it in a scikit-learn pipeline, import `scaler`.
"""

import sys

import numpy as np
import pandas as pd
{imports}from sklearn.preprocessing import FunctionTransformer


def either(values, fallback):
    return np.where(np.isnan(values), fallback, values)
'''
WORDS = '''

def words(values):
    """As text without padding, with the code 3.0 written as 3."""
    texts = [str(int(v) if isinstance(v, float) and v.is_integer() else v).strip() for v in values]
    return pd.Series(texts, values.index, object).mask(values.isna(), "")
'''
TIDY = """

def tidy(values):
    \"\"\"Text without its padding, and a key such as 1001.0 as 1001.\"\"\"
    if pd.api.types.is_float_dtype(values) and (values.dropna() % 1 == 0).all():
        return values.astype("Int64")
    if not pd.api.types.is_string_dtype(values.dtype):
        return values
    return values.map(lambda value: (value.strip() or None) if isinstance(value, str) else value)
"""
KNOWN = """

def known(name, texts, expected, values):
    if (unknown := texts[~texts.isin(expected)]).size:
        raise ValueError(f"{name!r} has the unknown word {unknown.iloc[0]!r}")
    return values
"""
ADD = """

def add(table, name, values):
    while name in table.columns:
        name += " (new)"
    table[name] = values
"""
RANKS = '''

def ranks(values, knots):
    """The share of training values below each value; a tie gets the middle of its ranks."""
    knots, shares = np.array(knots), np.linspace(0, 1, len(knots))
    middle = (np.interp(values, knots, shares) - np.interp(-values, -knots[::-1], -shares[::-1])) / 2
    return np.where(values <= knots[0], 0, np.where(values >= knots[-1], 1, middle))
'''
END = '''    return result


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


DATES = """

def dates(values, day_first):
    if pd.api.types.is_datetime64_any_dtype(values):
        return values.dt.tz_localize(None)
    iso = values.astype("str").str.match(r"\\s*\\d{4}\\b")
    written = pd.to_datetime(values.where(~iso), format="mixed", dayfirst=day_first).dt.tz_localize(None)
    return pd.to_datetime(values.where(iso), format="mixed").dt.tz_localize(None).where(iso, written)


def days(values):
    return (values.dt.normalize() - pd.Timestamp("1970-01-01")).dt.days.astype(float)
"""
