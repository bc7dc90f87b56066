"""Formulas and steps as a spreadsheet's formulas. NumPy gives each cell the result that it stores."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from samescale.arrays import Mask
from samescale.expression import tree
from samescale.expression.evaluating import Evaluator
from samescale.expression.tree import BETWEEN, GAP, Formula, Label, Node, Test, Value
from samescale.notes import InputError, quoted
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.values import FrameColumns
from samescale.reading.table import ColumnRule, Decimal
from samescale.recipe.exports.excel_working import Working, WorkingColumn
from samescale.recipe.levels import are_lost_as_numbers

_DAY_1970 = 25_569
_LABELS_IN_A_FORMULA = 20


class ExcelPrinter:
    """`pasted` has the columns of working that fetch the inputs, and `rows` their values in the batch.

    A gap is #N/A within a formula. Text is never read as a number in the columns of `durations`.
    """

    def __init__(
        self,
        working: Working,
        pasted: Mapping[str, WorkingColumn],
        rows: pd.DataFrame,
        rules: Mapping[str, ColumnRule],
        durations: Collection[str],
        decimal_of: Callable[[str], Decimal],
    ) -> None:
        self.working = working
        self.kept: WorkingColumn | None = None  # it is 1 in a row that the steps keep
        self._sources = dict(pasted)
        self._as_pasted = dict(rules)
        self._durations = durations
        self._decimal_of = decimal_of
        self._rows = rows.copy(deep=False)
        self._evaluate = Evaluator(FrameColumns(self._rows))
        self._known: dict[object, str] = {}
        self._errors: dict[Node, Mask] = {}

    def output(self, formula: Formula) -> tuple[str, list[Any]]:
        """With its results. It is blank for a gap, and in a row that a step leaves out."""
        printed = self._label(formula) if isinstance(formula, Label) else self._value(formula)
        return self._if_kept(f'_xlfn.IFNA({printed}, "")', self._results(formula, ""))

    def as_pasted(self, name: str) -> tuple[str, list[Any]]:
        return self._if_kept(self._sources[name].cell, list(self._sources[name].results))

    def define(self, formulas: Mapping[str, Formula]) -> None:
        for name, formula in formulas.items():
            printed = self._label(formula) if isinstance(formula, Label) else f'_xlfn.IFNA({self._value(formula)}, "")'
            self._sources[name] = self.working.add(f"step: {name}", printed, self._results(formula, ""))
            self._rows[name] = self._evaluate(formula)
            self._as_pasted.pop(name, None)
        self._evaluate = Evaluator(FrameColumns(self._rows))

    def keep(self, test: Test) -> None:
        printed, passing = self._test(test), self._evaluate(test)
        if self.kept:
            printed, passing = (
                f"AND({self.kept.cell} > 0, {printed})",
                passing & np.array(self.kept.results, dtype=bool),
            )
        self.kept = self.working.add("step: row is kept", f"IF({printed}, 1, 0)", passing.astype(int).tolist())

    def roll_up(self, step: RollUp) -> None:
        message = "Excel's formulas work a row at a time, so they cannot hold a roll-up."
        raise InputError.of("not-expressible", message, "Export to SQL or Python.")

    def _if_kept(self, printed: str, results: list[Any]) -> tuple[str, list[Any]]:
        if not self.kept:
            return printed, results
        pairs = zip(results, self.kept.results, strict=True)
        return f'IF({self.kept.cell} > 0, {printed}, "")', [result if kept else "" for result, kept in pairs]

    def _results(self, formula: Formula, gap: str) -> list[Any]:
        values = self._evaluate(formula)
        results = np.where(pd.isna(values), gap, values.astype(object))
        return list(np.where(self._fails(formula), "#VALUE!", results))

    def _fails(self, node: Node) -> Mask:
        """The rows in which it rests on a value that failed a check."""
        if node not in self._errors:
            own = self._evaluate(node.fault) if isinstance(node, tree.Checked) else np.zeros(len(self._rows), bool)
            self._errors[node] = np.logical_or.reduce([own, *map(self._fails, node.parts())])
        return self._errors[node]

    def _measure(self, name: str, *, dated: bool = False) -> str:
        source = self._sources[name]
        if (key := ("number", source.letters)) not in self._known:
            if rule := self._as_pasted.get(name):
                mark = None if name in self._durations else self._decimal_of(name)
                printed = self.working.as_number(name, source.cell, rule, mark)
                results = source.results if dated else self._results(tree.Measure(name), "")
                source = self.working.add(f"number: {name}", printed, results)
            self._known[key] = f'IF({source.cell} = "", NA(), {source.cell})'
        return self._known[key]

    def _words(self, name: str, levels: Collection[str], any_case: bool) -> str:
        source = self._sources[name]
        if name in self._as_pasted and self._as_pasted[name].kind == "date":
            message = f"Excel's formulas cannot match the dates in {quoted(name)} as groups or levels."
            raise InputError.of("not-expressible", message, "Export to SQL or Python.", name)
        if (key := ("words", source.letters)) not in self._known:
            self._known[key] = self.working.add_words(name, source, self._as_pasted.get(name)).cell
        words = f"LOWER({self._known[key]})" if any_case else self._known[key]
        # Pasting makes the number 1 of the code 01.
        return f"IF(ISNUMBER({source.cell}), #VALUE!, {words})" if are_lost_as_numbers(levels) else words

    def _value(self, node: Value) -> str:
        match node:
            case tree.Number(value, column, meaning):
                if math.isnan(value):
                    return "NA()"
                return self.working.parameter(column, meaning, value) if meaning else repr(value)
            case tree.Measure(column):
                return self._measure(column)
            case tree.DatePart(column, "day"):
                return f"(INT({self._measure(column, dated=True)}) - {_DAY_1970})"
            case tree.DatePart(column, part):
                return f"{part.upper()}({self._measure(column, dated=True)}{', 2' if part == 'weekday' else ''})"
            case tree.Call(function, arguments):
                if simpler := node.spelt_out():
                    return self._value(simpler)
                if function in tree.SIGNS:
                    return node.between(list(map(self._value, arguments)))
                return f"{'MIN' if function == 'least' else function.upper()}({', '.join(map(self._value, arguments))})"
            case tree.When(test, then, otherwise):
                return f"IF({self._test(test)}, {self._value(then)}, {self._value(otherwise)})"
            case tree.Either(value, fallback):
                return f"_xlfn.IFNA({self._value(value)}, {self._value(fallback)})"
            case tree.LookUp():
                return self._looked_up(node)
            case tree.Largest():
                return self._largest(node)
            case tree.Named(stage, name, value):
                if node not in self._known:
                    printed = self._value(value)
                    self._known[node] = self.working.add(f"{stage}: {name}", printed, self._results(node, "#N/A")).cell
                return self._known[node]
            case tree.Checked(value, fault):
                return f"IF({self._test(fault)}, #VALUE!, {self._value(value)})"
        raise NotImplementedError(node)

    def _looked_up(self, node: tree.LookUp) -> str:
        """MATCH would ignore case, and take * for a wildcard."""
        otherwise = self._value(node.otherwise)
        if not node.numbers:
            return otherwise
        words = {f"level {place} for {node.meaning}": word for place, word in enumerate(node.numbers, 1)}
        numbers = {f"{node.meaning} of {word}": own for word, own in node.numbers.items()}
        pasted = self._words(node.column, node.numbers, node.any_case)
        found = f"1 * EXACT({self.working.parameter_range(node.owner, words)}, {pasted})"
        chosen = f"SUMPRODUCT({found}, {self.working.parameter_range(node.owner, numbers)})"
        return f"IF(SUMPRODUCT({found}) > 0, {chosen}, {otherwise})"

    def _largest(self, node: tree.Largest) -> str:
        """Over the rows that are kept, though the sheet and the batch still have the others."""
        column = self.working.add("step: day", *self.output(node.value))
        self._evaluate.results[node] = max((own for own in column.results if own != ""), default=GAP.value)
        return f"MAX(Working!${column.letters}:${column.letters})"

    def _test(self, node: Test) -> str:
        match node:
            case tree.Compare(sign, left, right):
                return f"_xlfn.IFNA({self._value(left)} {sign.replace('==', '=')} {self._value(right)}, FALSE)"
            case tree.IsGap(value):
                return f"ISNA({self._value(value)})"
            case tree.IsIn(value, numbers):
                matches = " + ".join(f"({self._value(value)} = {self._value(number)})" for number in numbers)
                return f"_xlfn.IFNA({matches} > 0, FALSE)"
            case tree.Says(column, listed, any_case):
                words = self._words(column, listed, any_case)
                cells = (self.working.parameter(column, "level", word) if word else '""' for word in listed)
                return f"OR({', '.join(f'EXACT({words}, {cell})' for cell in cells)})"
            case tree.Logic(word, tests):
                return f"{word.upper()}({', '.join(map(self._test, tests))})"
        raise NotImplementedError(node)

    def _label(self, node: Label) -> str:
        if isinstance(node, tree.Listing):
            return self._listing(node)
        printed = '""'
        for label, test in reversed(list(zip(node.labels, node.tests, strict=True))):
            printed = f"IF({self._test(test)}, {self.working.parameter('', 'name', label)}, {printed})"
        return printed

    def _listing(self, node: tree.Listing) -> str:
        """A few labels to each column of working, as a formula's length is limited."""
        cells = []
        for start in range(0, len(node.labels), _LABELS_IN_A_FORMULA):
            few = slice(start, start + _LABELS_IN_A_FORMULA)
            part = tree.Listing(node.labels[few], node.tests[few])
            parts = (
                f'IF({self._test(test)}, "{BETWEEN}" & {self.working.parameter(label, "name", label)}, "")'
                for label, test in zip(part.labels, part.tests, strict=True)
            )
            results = [own and BETWEEN + own for own in self._evaluate(part)]
            cells.append(self.working.add(f"marks: {part.labels[0]}", " & ".join(parts), results).cell)
        return f"MID({' & '.join(cells)}, {len(BETWEEN) + 1}, 32767)"
