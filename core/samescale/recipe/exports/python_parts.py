"""The fixed parts of an exported script."""

TOP = '''"""Scale a table with parameters fitted on {rows:,} rows: python THIS_FILE in.csv out.csv

Nothing is refitted. To use it in a scikit-learn pipeline, import `scaler`.
"""
{caveats}
{imports}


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
END = """    return result


scaler = FunctionTransformer(scale)

# The rest reads a file. It is expected to be laid out as the training file was: edit LAYOUT if it is not.
{reader}

LAYOUT = Layout(
{layout})
# Each column's decimal mark and unit, and any other forms that its numbers took.
NUMBERS = {numbers}
CODES = {codes}
LEVELS = {levels}
{text_gaps}

def read(path):
    return read_file(path, LAYOUT, NUMBERS, LEVELS)


def interpret(table):
    values = with_codes(with_numbers(table, NUMBERS), CODES)
    for name, levels in LEVELS.items():
        values[name] = values[name].mask(table[name].str.strip().isin(TEXT_GAPS - set(levels)))
    return values


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"Usage: python {{sys.argv[0]}} in.csv out.csv")
    try:
        table = read(sys.argv[1])
        result = scaler.transform(interpret(table))
{restore}        result.to_csv(sys.argv[2], index=False)
    except (OSError, EOFError, ValueError, csv.Error, zipfile.BadZipFile) as error:
        sys.exit(" ".join(f"Could not scale {{sys.argv[1]}}: {{error}}".split()))
"""
