"""A recipe as a script that needs only NumPy, pandas and scikit-learn."""

import sys
from collections.abc import Mapping, Sequence

from samescale.preparing.steps.roll_up import IN_ORDER, RollUp
from samescale.preparing.steps.running import columns_needed
from samescale.reading.columns.missing import IN_TEXT
from samescale.recipe.exports.caveats import OBSTACLES, comment, script_notes
from samescale.recipe.exports.formulas import write_outputs
from samescale.recipe.exports.inputs import Inputs, NumberInput, inputs_of
from samescale.recipe.exports.python_parts import ADD, END, KNOWN, RANKS, TIDY, TOP, WORDS
from samescale.recipe.exports.script import columns, dates, durations, fields, files, numbers, rows
from samescale.recipe.exports.script_source import constant, copied
from samescale.recipe.exports.step_formulas import takes_numbers, write_steps
from samescale.recipe.exports.writer import StepWriter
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
        self.dated = False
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
            out.dated = True
            out.define(name, f"dates(table[{name!r}], day_first={rule.date_order == 'day-first'})")
    write_steps(contents, out)
    out.shaping = False
    lines = "".join(f"    {line}\n" for line in ["table = table.copy()", *out.steps, "return table"])
    return f"\n\ndef prepare(table):\n{lines}"


def python_script(contents: Contents) -> str:
    out = _Python()
    inputs = inputs_of(contents)
    prepare = _prepare(contents, out)
    outputs = write_outputs(contents, out)
    imports, reader = copied([numbers, durations, columns, *([dates] if out.dated else []), fields, rows, files])
    imports += ["from scipy.special import ndtri"] if out.normal else []
    top = TOP.format(
        rows=contents.origin.count,
        caveats=comment(script_notes(contents), "#"),
        imports=_in_order([*imports, "from sklearn.preprocessing import FunctionTransformer"]),
    )
    knots = "\n\nKNOTS = [\n" + "".join(f"    {list(run)!r},\n" for run in out.knots) + "]\n" if out.knots else ""
    stages = "".join(f"    {stage} = {{\n{''.join(lines)}    }}\n" for stage, lines in out.lines.items() if lines)
    results = "".join(f"    result[{column.name!r}] = {outputs.pop(column.name)}\n" for column in contents.columns)
    results += "".join(f"    add(result, {name!r}, {formula})\n" for name, formula in outputs.items())
    helpers = "".join(out.helpers) + (ADD if outputs else "")
    first = "    table = with_numbers(table, NUMBERS)\n" + ("    table = prepare(table)\n" if prepare else "")
    scale = f"\n\ndef scale(table):\n{first}{stages}    result = table.copy()\n{results}"
    return f"{top}{helpers}{knots}{prepare}{scale}{_end(contents, inputs, reader)}"


def _in_order(imports: Sequence[str]) -> str:
    lines = sorted(set(imports), key=lambda line: (line.startswith("from"), line))
    standard = [line for line in lines if line.split()[1].partition(".")[0] in sys.stdlib_module_names]
    return "\n".join([*standard, "", *(line for line in lines if line not in standard)])


def _end(contents: Contents, inputs: Inputs, reader: str) -> str:
    """The part of the script that reads and writes a file, with the training file's rules."""
    scaled = contents.scaled_inputs
    as_written = [] if contents.rolls_up else [name for name in contents.input_rules if name not in scaled]
    return END.format(
        reader=reader,
        layout="".join(f"    {name}={value!r},\n" for name, value in _layout(contents).items()),
        numbers=_listing({name: _written(own) for name, own in inputs.numbers.items()}),
        codes=_listing({name: _written(own) for name, own in inputs.codes.items()}),
        levels=_listing({name: repr(list(own)) for name, own in inputs.levels.items()}),
        text_gaps=constant("TEXT_GAPS", IN_TEXT),
        restore="".join(f"        result[{name!r}] = table[{name!r}]\n" for name in as_written),
    )


def _layout(contents: Contents) -> dict[str, object]:
    rules = contents.file_rules
    layout: dict[str, object] = {
        "encoding": rules.stated_encoding,
        "separator": rules.separator or ",",
        "header_line": 1 if rules.header_row is None else rules.header_row,
        "sha256": contents.origin.fingerprint,
    }
    layout |= {key: rules.quirks[key] for key in ("tables_below", "lines", "set_aside") if key in rules.quirks}
    if "lines" not in layout and not contents.all_steps:
        layout["row_count"] = contents.origin.of  # a recipe from the first release does not list what was set aside
    if rules.quirks.get("layout") in OBSTACLES:
        layout["obstacle"] = OBSTACLES[rules.quirks["layout"]]
    return layout


def _written(own: NumberInput) -> str:
    return f"Written({own.mark!r}, {own.unit!r}{f', {list(own.forms)!r}' if own.forms else ''})"


def _listing(entries: Mapping[str, str]) -> str:
    return "{\n" + "".join(f"    {name!r}: {code},\n" for name, code in entries.items()) + "}" if entries else "{}"
