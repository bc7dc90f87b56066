"""Formulas and steps as lines of pandas and NumPy. Users' text enters only through `repr`."""

import math
import re
from collections.abc import Mapping, Sequence

from samescale.expression import tree
from samescale.expression.tree import Formula, Label, Test, Value
from samescale.preparing.steps.roll_up import IN_ORDER, RollUp, takes_numbers
from samescale.reading.table import Kind

_FUNCTIONS = {"ln": "np.log", "ln1p": "np.log1p", "normal score": "ndtri"}
_SUMMARIES = {"sum": "sum(min_count=1)", "distinct": "nunique()"}


class PythonPrinter:
    """The `lines` work on a DataFrame called table, whose columns hold these `kinds` of value.

    `helpers` names the script's own functions that they call, and `tables` has any long lists of numbers.
    """

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self.lines: list[str] = []
        self.helpers: set[str] = set()
        self.tables: list[Sequence[float]] = []
        self._kinds = dict(kinds)
        self._variables: dict[Value, str] = {}

    def __call__(self, formula: Formula) -> str:
        return self._label(formula) if isinstance(formula, Label) else self._value(formula)

    def define(self, formulas: Mapping[str, Formula]) -> None:
        for name, formula in formulas.items():
            printed = self(formula)
            self.lines.append(f"table[{name!r}] = {printed}")
            self._kinds[name] = "text" if isinstance(formula, Label) else "number"

    def keep(self, test: Test) -> None:
        self.lines.append(f"table = table[{self._test(test)}].copy()")

    def roll_up(self, step: RollUp) -> None:
        for name in (name for name in step.inputs if name in step.keys or self._kinds[name] == "text"):
            self.lines.append(f"table[{name!r}] = {self._helper('tidy', f'table[{name!r}]')}")
        self.lines.append("table = pd.DataFrame({")
        for name, (source, summary) in step.columns.items():
            rows = "table"
            if self._kinds[source] == "text" and takes_numbers(summary, dated=False):
                rows = f"table.astype({{{source!r}: float}})"
            if summary in IN_ORDER and step.order_by:
                order = list(dict.fromkeys([step.order_by, source]))
                rows, summary = f"table.sort_values({order!r}, ascending={summary == 'first'})", "first"
            method = _SUMMARIES.get(summary, f"{summary}()")
            self.lines.append(f"    {name!r}: {rows}.groupby({list(step.keys)!r})[{source!r}].{method},")
        self.lines.append("}).reset_index()")
        self._kinds = step.kinds_after(self._kinds)

    def _helper(self, name: str, *arguments: str) -> str:
        self.helpers.add(name)
        return f"{name}({', '.join(arguments)})"

    def _words(self, column: str, lower: bool) -> str:
        return self._helper("words", f"table[{column!r}]") + (".str.lower()" if lower else "")

    def _value(self, node: Value) -> str:
        match node:
            case tree.Number(value):
                if math.isnan(value):
                    return "np.nan"
                return f"({float(value)!r})" if value < 0 else repr(float(value))
            case tree.Measure(column):
                return f"table[{column!r}]" + ("" if self._kinds[column] == "number" else ".astype(float)")
            case tree.DatePart(column, "day"):
                return f"(table[{column!r}] - pd.Timestamp(0)).dt.days"
            case tree.DatePart(column, "weekday"):
                return f"(table[{column!r}].dt.day_of_week + 1)"
            case tree.DatePart(column, part):
                return f"table[{column!r}].dt.{part}"
            case tree.Call():
                return self._called(node)
            case tree.When(test, then, otherwise):
                return f"np.where({self._test(test)}, {self._value(then)}, {self._value(otherwise)})"
            case tree.Either(value, fallback):
                return self._helper("either", self._value(value), self._value(fallback))
            case tree.LookUp(column, numbers, otherwise):
                found = f"{self._words(column, node.any_case)}.map({dict(numbers)!r}).astype(float)"
                return found if otherwise is tree.GAP else self._helper("either", found, self._value(otherwise))
            case tree.Interpolated(value, positions, heights):
                self.tables += [positions, heights]
                points = (f"POINTS[{len(self.tables) - back}]" for back in (2, 1))
                return self._helper("interpolated", self._value(value), *points)
            case tree.Largest(value):
                return f"{self._value(value)}.max()"
            case tree.Named():
                return self._variable(node)
            case tree.Checked(value, fault, column, _, complaint):
                self.lines.append(f"refuse(table[{column!r}], {self._test(fault)}, {f'a value {complaint}'!r})")
                return self._value(value)
        raise NotImplementedError(node)

    def _called(self, node: tree.Call) -> str:
        arguments = list(map(self._value, node.arguments))
        if node.function in tree.SIGNS:
            return node.between(arguments)
        if node.function == "least":
            return f"np.minimum.reduce([{', '.join(arguments)}])"
        return self._helper(_FUNCTIONS.get(node.function, f"np.{node.function}"), *arguments)

    def _variable(self, node: tree.Named) -> str:
        if node not in self._variables:
            printed = self._value(node.value)
            name = re.sub("[^a-z0-9]+", "_", f"{node.stage} {node.name[:30].lower()}").rstrip("_")
            if name == node.stage or name in self._variables.values():
                name = f"{name}__{len(self._variables)}"
            self._variables[node] = name
            self.lines.append(f"{name} = {printed}")
        return self._variables[node]

    def _test(self, node: Test) -> str:
        match node:
            case tree.Compare(sign, left, right):
                return f"({self._value(left)} {sign} {self._value(right)})"
            case tree.IsGap(value):
                return f"np.isnan({self._value(value)})"
            case tree.IsIn(value, numbers):
                return f"np.isin({self._value(value)}, {[number.value for number in numbers]!r})"
            case tree.Says(column, listed, any_case):
                return f"{self._words(column, any_case)}.isin({list(listed)!r})"
            case tree.Logic("not", (test,)):
                return f"~{self._test(test)}"
            case tree.Logic(word, tests):
                return f"({(' | ' if word == 'or' else ' & ').join(map(self._test, tests))})"
        raise NotImplementedError(node)

    def _label(self, node: Label) -> str:
        tests, labels = f"[{', '.join(map(self._test, node.tests))}]", repr(list(node.labels))
        if isinstance(node, tree.Listing):
            return self._helper("listing", tests, labels)
        return f"np.select({tests}, {labels}, None)"
