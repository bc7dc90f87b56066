"""A recipe as a script that needs only NumPy, pandas and scikit-learn."""

import textwrap
from collections.abc import Iterable
from importlib.resources import files

from samescale.expression.tree import BETWEEN
from samescale.reading.columns.dates import LAST_SHORT_YEAR
from samescale.reading.columns.missing import DASHES, IN_NUMBERS, IN_TEXT
from samescale.reading.formats.dialect import ALIGNED
from samescale.reading.table import Kind, usual_decimal
from samescale.recipe.batch_units import rules_for_exports
from samescale.recipe.exports.caveats import comment, script_notes
from samescale.recipe.exports.python_printer import PythonPrinter
from samescale.recipe.exports.written_numbers import dash_is_zero, unit_parts
from samescale.recipe.formulas import formulas_of
from samescale.recipe.parts import Contents, FileRules
from samescale.recipe.step_taking import take_steps
from samescale.words import FLAG_WORDS


def python_script(contents: Contents) -> str:
    import jinja2

    kinds = _kinds(contents)
    printer = PythonPrinter(kinds)
    take_steps(contents, printer)
    formulas = formulas_of(contents)
    scaled = {name: printer(formula) for name, formula in formulas.scaled.items()}
    added = {name: printer(formula) for name, formula in formulas.added.items()}
    marks = {name: printer(formula) for name, formula in formulas.marks().items()}
    rules = rules_for_exports(contents)
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {"literal": repr, "wrapped": _wrapped}
    template = environment.from_string(files(__package__).joinpath("scale.py.jinja").read_text("utf-8"))
    return template.render(
        rows=f"{contents.origin.count:,}",
        caveats=comment(script_notes(contents), "#"),
        file=_file_options(contents.file_rules),
        has_header=contents.file_rules.header_row != 0,
        numbers={
            name: (contents.decimal_of(name), unit_parts(rule.unit), dash_is_zero(rule), "small" in rule.forms)
            for name, rule in rules.items()
            if kinds[name] == "number"
        },
        texts={name: list(rule.kept_words) for name, rule in rules.items() if kinds[name] == "text"},
        dates={
            name: (rule.date_order == "day-first", rule.last_short_year or LAST_SHORT_YEAR)
            for name, rule in rules.items()
            if kinds[name] == "date"
        },
        percentages=[name for name, rule in rules.items() if "above 1" in rule.forms],
        reshaped=bool(contents.file_rules.reshaping),
        text_gaps=IN_TEXT,
        number_gaps=IN_NUMBERS | {"inf", "-inf"},
        dashes=DASHES,
        printer=printer,
        scaled=scaled,
        added=added,
        marks=marks,
        between=BETWEEN,
        written=_output_options(contents.file_rules),
        as_written=[] if contents.rolls_up else [name for name in rules if name not in scaled],
    )


def _kinds(contents: Contents) -> dict[str, Kind]:
    """A flag of 0 and 1 is read as words, since a batch may say No and Yes."""
    flags = {column.name for column in contents.columns if column.levels in FLAG_WORDS} & contents.scaled_inputs
    plain = {name for name, rule in contents.inputs.items() if not rule.changes_numbers}
    return {name: "text" if name in flags & plain else rule.gives for name, rule in contents.inputs.items()}


def _file_options(rules: FileRules) -> dict[str, object]:
    """For pandas.read_csv."""
    encoding = "utf-8-sig" if rules.encoding in (None, "utf_8") else rules.encoding
    separator = r"\s+" if rules.separator == ALIGNED else rules.separator or ","
    return {"sep": separator, "encoding": encoding, "skiprows": max((rules.header_row or 1) - 1, 0)}


def _output_options(rules: FileRules) -> dict[str, object]:
    """For DataFrame.to_csv. The cells that pass through keep the file's decimal mark, so the others must too."""
    separator = "," if rules.separator in (ALIGNED, None) else rules.separator
    return {"sep": separator, "decimal": rules.decimal or usual_decimal(rules.separator), "index": False}


def _wrapped(words: Iterable[str]) -> str:
    """A set of our own words. It is sorted, so that one recipe always gives the same script."""
    lines = textwrap.wrap(", ".join(map(repr, sorted(words))), 104, break_on_hyphens=False)
    return "{" + "\n    ".join(lines) + "}"
