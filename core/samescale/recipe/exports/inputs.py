"""How each column that an export reads was written in the training file."""

from dataclasses import dataclass

from samescale.reading.columns.missing import IN_NUMBERS, IN_TEXT
from samescale.reading.table import Decimal, usual_decimal
from samescale.recipe.exports.quirks import is_money
from samescale.recipe.levels import are_numbers
from samescale.recipe.parts import Contents


@dataclass(frozen=True)
class NumberInput:
    """`forms` are those of `reading.table.Form`, and "words" for a quantity that may have any number of them."""

    mark: Decimal
    unit: str
    forms: tuple[str, ...]

    @property
    def dash_is_zero(self) -> bool:
        return "zero dashes" in self.forms or (is_money(self.unit) and "gap dashes" not in self.forms)


@dataclass(frozen=True)
class Inputs:
    """`levels` has every input that is not a quantity, with the words known in it.

    Where those are all numbers, the column is among the `codes` too, since 1.50 and $1.5 are then the level 1.5.
    """

    numbers: dict[str, NumberInput]
    codes: dict[str, NumberInput]
    levels: dict[str, tuple[str, ...]]

    def gap_words(self, name: str) -> list[str]:
        """Those that mean a gap in a column that is read as words, other than the empty one."""
        numeric = name in self.numbers or name in self.codes
        return sorted((IN_TEXT | IN_NUMBERS if numeric else IN_TEXT) - {"", *self.levels.get(name, ())})


def inputs_of(contents: Contents) -> Inputs:
    file = contents.file_rules
    categories = contents.equation.categories if contents.equation else {}
    made = contents.made_by_steps
    known = {c.name: c.levels for c in contents.columns if c.levels} | {n: tuple(own) for n, own in categories.items()}
    scaled = contents.scaled_inputs
    inputs = Inputs({}, {}, {})
    for name, rule in contents.input_rules.items():
        forms = tuple(file.quirks.get("forms", {}).get(name, ()))
        forms += ("words",) if rule.kind == "text" and rule.decimal else ()
        written = NumberInput(rule.decimal or file.decimal or usual_decimal(file.separator), rule.unit, forms)
        levels = (*(() if name in made else known.get(name, ())), *contents.gap_words.get(name, ()))
        if not levels and (rule.kind == "number" or rule.decimal or name in scaled):
            inputs.numbers[name] = written
            continue
        inputs.levels[name] = levels
        if levels and are_numbers(levels):
            inputs.codes[name] = written
    return inputs
