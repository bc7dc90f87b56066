"""A recipe as a script that needs only NumPy, pandas and scikit-learn."""

from collections.abc import Mapping, Sequence

from samescale.preparing.steps.roll_up import IN_ORDER, RollUp
from samescale.preparing.steps.running import columns_needed
from samescale.reading.dialect import ALIGNED
from samescale.reading.missing import IN_NUMBERS, IN_TEXT
from samescale.reading.table import usual_decimal
from samescale.recipe.exports.formulas import write_outputs
from samescale.recipe.exports.python_parts import ADD, DATES, END, KNOWN, RANKS, TIDY, TOP, WORDS
from samescale.recipe.exports.step_formulas import StepWriter, takes_numbers, write_steps
from samescale.recipe.parts import Contents
from samescale.scaling.language import Function


class _Python(StepWriter):
    """Users' text enters only through `repr`."""

    null = "np.nan"
    equals = "=="

    def __init__(self) -> None:
        self.lines: dict[str, list[str]] = {"text": []}  # every other stage may use this one
        self.helpers: dict[str, None] = {}
        self.knots: list[Sequence[float]] = []
        self.normal = False
        self.steps: list[str] = []
        self.shaping = False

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
        self.helpers[WORDS] = None
        text = f"words(table[{column!r}]){'.str.lower()' if lower else ''}"
        return text if self.shaping else self.keep("text", column, text)

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        return f"{text}.isin({list(words)!r})"

    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        self.helpers[KNOWN] = None
        return f"known({column!r}, {text}, {list(words)!r}, {value})"

    def ranks(self, value: str, knots: Sequence[float], normal: bool) -> str:
        self.helpers[RANKS] = None
        self.normal = self.normal or normal
        self.knots.append(knots)
        shares = f"ranks({value}, KNOTS[{len(self.knots) - 1}])"
        return f"ndtri(np.clip({shares}, 1e-7, 1 - 1e-7))" if normal else shares

    def keep(self, stage: str, name: str, formula: str) -> str:
        self.lines.setdefault(stage, []).append(f"        {name!r}: {formula},\n")
        return f"{stage}[{name!r}]"

    def define(self, name: str, formula: str) -> None:
        self.steps.append(f"table[{name!r}] = {formula}")

    def keep_rows(self, flag: str) -> None:
        self.steps.append(f"table = table[{flag} > 0]")

    def roll_up(self, step: RollUp, kinds: Mapping[str, str]) -> None:
        self.helpers[TIDY] = None
        for name in (name for name in step.inputs if name in step.keys or kinds.get(name) == "text"):
            self.define(name, f"tidy(table[{name!r}])")
        summaries = []
        for name, (source, summary) in step.columns.items():
            rows = (
                f"table.astype({{{source!r}: float}})"
                if kinds.get(source) == "text" and takes_numbers(source, summary, kinds)
                else "table"
            )
            if summary in IN_ORDER and step.order_by:
                order = list(dict.fromkeys([step.order_by, source]))
                rows, summary = f"table.sort_values({order!r}, ascending={summary == 'first'})", "first"
            call = {"sum": "sum(min_count=1)", "distinct": "nunique()"}.get(summary, f"{summary}()")
            summaries.append(f"        {name!r}: {rows}.groupby({list(step.keys)!r})[{source!r}].{call},\n")
        self.steps.append(f"table = pd.DataFrame({{\n{''.join(summaries)}    }}).reset_index()")

    def is_null(self, value: str) -> str:
        return f"np.isnan({value})"

    def day(self, column: str) -> str:
        return f"days(table[{column!r}])"

    def date_part(self, column: str, part: str) -> str:
        return f"table[{column!r}].dt.{'day_of_week + 1' if part == 'weekday' else part}"

    def largest(self, value: str) -> str:
        return f"{value}.max()"

    def look_up(self, text: str, numbers: Mapping[str, float], otherwise: float, column: str, meaning: str) -> str:
        return f"{text}.map({dict(numbers)!r}).astype(float).fillna({otherwise!r})"


def _prepare(contents: Contents, out: _Python) -> str:
    """The function that takes the steps, if there are any."""
    if not contents.all_steps:
        return ""
    out.shaping = True
    for name in columns_needed(contents.all_steps, ()):
        if (rule := contents.inputs[name]).kind == "date":
            out.helpers[DATES] = None
            out.define(name, f"dates(table[{name!r}], day_first={rule.date_order == 'day-first'})")
    write_steps(contents, out)
    out.shaping = False
    lines = "".join(f"    {line}\n" for line in ["table = table.copy()", *out.steps, "return table"])
    return f"\n\ndef prepare(table):\n{lines}"


def python_script(contents: Contents) -> str:
    out = _Python()
    prepare = _prepare(contents, out)
    outputs = write_outputs(contents, out)
    top = TOP.format(rows=contents.origin.count, imports="from scipy.special import ndtri\n" if out.normal else "")
    knots = "\n\nKNOTS = [\n" + "".join(f"    {list(run)!r},\n" for run in out.knots) + "]\n" if out.knots else ""
    stages = "".join(f"    {stage} = {{\n{''.join(lines)}    }}\n" for stage, lines in out.lines.items() if lines)
    results = "".join(f"    result[{column.name!r}] = {outputs.pop(column.name)}\n" for column in contents.columns)
    results += "".join(f"    add(result, {name!r}, {formula})\n" for name, formula in outputs.items())
    helpers = "".join(out.helpers) + (ADD if outputs else "")
    first = "    table = prepare(table)\n" if prepare else ""
    scale = f"\n\ndef scale(table):\n{first}{stages}    result = table.copy()\n{results}"
    return f"{top}{helpers}{knots}{prepare}{scale}{_end(contents)}"


def _end(contents: Contents) -> str:
    """The part of the script that reads and writes a file, with the training file's rules."""
    rules = contents.file_rules
    categories = contents.equation.categories if contents.equation else {}
    usual = rules.decimal or usual_decimal(rules.separator)
    levels = {c.name: c.levels for c in contents.columns if c.levels} | dict(categories)
    inputs = contents.input_rules
    levels = {name: own for name, own in levels.items() if name in inputs}
    levels |= {name: (*levels.get(name, ()), *own) for name, own in contents.gap_words.items()}
    made = {name for step in contents.steps for name in step.outputs}
    scaled = {column.name for column in contents.columns} - made
    numbers = [name for name, rule in inputs.items() if rule.kind == "number" or rule.decimal or name in scaled]
    marks = {name: inputs[name].decimal or usual for name in numbers if name not in levels}
    rolled = any(isinstance(step, RollUp) for step in contents.steps)
    as_written = [] if rolled else [name for name in inputs if name not in scaled]
    return END.format(
        encoding="utf_8_sig" if rules.encoding in (None, "utf_8") else rules.encoding,
        separator=r"\s+" if rules.separator == ALIGNED else rules.separator or ",",
        header_row=1 if rules.header_row is None else rules.header_row,
        marks=_listing(marks),
        levels=_listing({name: list(levels.get(name, ())) for name in inputs if name not in marks}),
        text_gaps=sorted(IN_TEXT),
        number_gaps=sorted(IN_NUMBERS),
        restore="".join(f"        result[{name!r}] = table[{name!r}]\n" for name in as_written),
    )


def _listing(entries: Mapping[str, object]) -> str:
    return "{\n" + "".join(f"    {name!r}: {value!r},\n" for name, value in entries.items()) + "}" if entries else "{}"
