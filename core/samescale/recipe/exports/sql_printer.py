"""Formulas and steps as SQL."""

from collections.abc import Collection, Mapping
from functools import partial, reduce

from sqlglot import exp

from samescale.expression import tree
from samescale.expression.tree import BETWEEN, Formula, Label, Test, Value, by_halves
from samescale.notes import InputError
from samescale.preparing.steps.roll_up import IN_ORDER, RollUp, takes_numbers
from samescale.reading.columns.missing import gap_words
from samescale.recipe.batch_units import rules_for_exports
from samescale.recipe.exports.sql_cleaning import (
    as_number,
    failure,
    is_text,
    plainly_written,
    with_percentages_checked,
    with_thousands_checked,
    without_gap_words,
)
from samescale.recipe.exports.sql_dates import as_time
from samescale.recipe.exports.sql_nodes import (
    Sql,
    binary,
    case,
    cast,
    function,
    is_in,
    is_null,
    joined,
    negated,
    number,
    text,
    whole,
)
from samescale.recipe.exports.sql_stages import Stages
from samescale.recipe.levels import PADDING, are_lost_as_numbers, with_database_spellings
from samescale.recipe.parts import Contents

_SIGNS: dict[str, type[Sql]] = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul, "/": exp.Div, "or": exp.Or, "and": exp.And}
_SIGNS |= {"<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE, "==": exp.EQ}
_AGGREGATES = {"sum": "SUM", "mean": "AVG", "median": "MEDIAN", "min": "MIN", "max": "MAX", "count": "COUNT"}
_MOST_IN_A_RUN = 50


class SqlPrinter:
    """`sources` has what the table calls each column that is read. `columns` has those that the steps have left."""

    def __init__(self, contents: Contents, sources: Mapping[str, str], dialect: str) -> None:
        self.stages = Stages()
        self.columns = {name: self.stages.source(heading) for name, heading in sources.items()}
        self._contents = contents
        self._dialect = dialect
        self._as_written = rules_for_exports(contents)  # of those that may still be the file's text
        self._kinds = {name: rule.gives for name, rule in contents.inputs.items()}
        self._known: dict[object, Sql] = {}

    def __call__(self, formula: Formula) -> Sql:
        return self._label(formula) if isinstance(formula, Label) else self._value(formula)

    def define(self, formulas: Mapping[str, Formula]) -> None:
        self.columns |= {name: self.stages.add("made", self(own)) for name, own in formulas.items()}
        for name, formula in formulas.items():
            self._kinds[name] = "text" if isinstance(formula, Label) else "number"
            self._as_written.pop(name, None)

    def keep(self, test: Test) -> None:
        self.stages.keep_rows(self._test(test))

    def roll_up(self, step: RollUp) -> None:
        keys = list(map(self._key, step.keys))
        summaries = [self._summary(step, keys, source, summary) for source, summary in step.columns.values()]
        keyed = reduce(partial(binary, exp.And), (negated(is_null(key)) for key in keys))
        self.columns = dict(zip([*step.keys, *step.columns], self.stages.group(keys, keyed, summaries), strict=True))
        self._kinds = step.kinds_after(self._kinds)
        self._as_written = {}

    def _key(self, name: str) -> Sql:
        """A key such as 1001 must not become 1001.0, or lose its last digits."""
        if self._kinds[name] != "number" or name not in self._as_written:
            return self._as_it_is(name)
        blank = binary(exp.EQ, self._words(name), text(""))
        return self.stages.add("key", case((blank, exp.Null()), otherwise=self.columns[name]))

    def _as_it_is(self, name: str) -> Sql:
        if self._kinds[name] == "text":
            return self.stages.add("text", function("NULLIF", self._words(name), text("")))
        return self._measure(name) if self._kinds[name] == "number" else self._time(name)

    def _summary(self, step: RollUp, keys: list[Sql], source: str, summary: str) -> Sql:
        if summary == "median" and self._dialect == "bigquery":
            raise InputError.of("not-expressible", "BigQuery has no median for a roll-up.", "Export to Python.")
        as_numbers = takes_numbers(summary, dated=self._kinds[source] == "date")
        x = self._measure(source) if as_numbers else self._as_it_is(source)
        if summary == "distinct":
            return exp.Count(this=exp.Distinct(expressions=[x]))
        if summary not in IN_ORDER:
            return function(_AGGREGATES[summary], x)
        # Gaps go to the far end, and ties go by the value itself.
        by = self._as_it_is(step.order_for("A database", source, summary))
        order = [exp.Ordered(this=case((is_null(x), whole(1)), otherwise=whole(0)), nulls_first=False)]
        order += [exp.Ordered(this=own, desc=summary == "last", nulls_first=False) for own in (by, x)]
        rows = exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING", end="CURRENT ROW")
        first = exp.Window(
            this=exp.FirstValue(this=x), partition_by=keys, order=exp.Order(expressions=order), spec=rows, over="OVER"
        )
        return function("MAX", self.stages.add("ordered", first))

    def _measure(self, name: str) -> Sql:
        column = self.columns[name]
        rule = self._as_written.get(name)
        if self._kinds[name] == "text":
            return self._flag_or_number(name)
        if rule is None or rule.gives != "number":
            return cast(column, "DOUBLE")
        if (key := ("number", column.name)) not in self._known:
            mark = self._contents.decimal_of(name)
            value = self.stages.add("number", as_number(column, name, rule, mark, self._dialect))
            if mark == "," and "thousands" in rule.forms:
                value = self.stages.add("number", with_thousands_checked(value, column, name, self._dialect))
            if "above 1" in rule.forms:
                value = self.stages.add("number", with_percentages_checked(value, column, name, self._dialect))
            self._known[key] = value
        return self._known[key]

    def _flag_or_number(self, name: str) -> Sql:
        """PostgreSQL casts no boolean to a number."""
        words = function("LOWER", self._words(name))
        known = {"true": whole(1), "false": whole(0), "": exp.Null()}
        return case(*((text(word), own) for word, own in known.items()), otherwise=cast(words, "DOUBLE"), of=words)

    def _time(self, name: str) -> Sql:
        column = self.columns[name]
        if (rule := self._as_written.get(name)) is None:
            return column
        if (key := ("time", column.name)) not in self._known:
            self._known[key] = as_time(self.stages, column, name, rule, self._dialect)
        return self._known[key]

    def _words_among(self, name: str, levels: Collection[str], any_case: bool) -> Sql:
        words = function("LOWER", self._words(name)) if any_case else self._words(name)
        if name not in self._as_written or not are_lost_as_numbers(levels):
            return words
        stop = failure(f"Load {name} as text, since it has codes such as 01: ", words, self._dialect)
        return case((is_text(self.columns[name], self._dialect), words), otherwise=cast(stop, "TEXT"))

    def _words(self, name: str) -> Sql:
        """Without padding, and empty for a gap."""
        column = self.columns[name]
        if (key := ("words", column.name)) not in self._known:
            rule = self._as_written.get(name)
            levels = self._contents.levels.get(name, ())
            # 1,50 and $5 are not how the levels 1.5 and 5 are written. Other codes stay whole, however long they are.
            respelt = rule and rule.gives == "number" and levels and (rule.unit or "." in "".join(levels))
            padding = reduce(joined, [text(" "), *(exp.Chr(expressions=[whole(code)]) for code in PADDING)])
            value = self._time(name) if self._kinds[name] == "date" else column
            value = self._measure(name) if respelt else value
            words = function("TRIM", cast(value, "TEXT"), padding)
            if self._kinds[name] == "number":
                words = plainly_written(words, self._dialect)
            words = function("COALESCE", words, text(""))
            self._known[key] = self.stages.add("words", without_gap_words(words, gap_words(rule)) if rule else words)
        return self._known[key]

    def _date_part(self, name: str, part: str) -> Sql:
        moment = self._time(name)
        if part not in ("day", "weekday"):
            return cast(exp.Extract(this=exp.var(part.upper()), expression=moment), "DOUBLE")
        day = cast(function("DATEDIFF", cast(moment, "DATE"), cast(text("1970-01-01"), "DATE")), "DOUBLE")
        if part == "day":
            return day
        # Databases number the days differently, and 1 January 1970 was a Thursday.
        return exp.Paren(this=day + 4 - function("FLOOR", (day + 3) / 7) * 7)

    def _value(self, node: Value) -> Sql:
        match node:
            case tree.Number(value):
                return number(value)
            case tree.Measure(column):
                return self._measure(column)
            case tree.DatePart(column, part):
                return self._date_part(column, part)
            case tree.Call():
                return self._called(node)
            case tree.When(test, then, otherwise):
                return case((self._test(test), self._value(then)), otherwise=self._value(otherwise))
            case tree.Either(value, fallback):
                return function("COALESCE", self._value(value), self._value(fallback))
            case tree.LookUp(column, numbers, otherwise):
                branches = [(text(word), number(own)) for word, own in with_database_spellings(numbers).items()]
                rest = self._value(otherwise)
                return (
                    case(*branches, otherwise=rest, of=self._words_among(column, numbers, node.any_case))
                    if branches
                    else rest
                )
            case tree.Largest(value):
                return exp.Window(this=function("MAX", self._value(value)), over="OVER")
            case tree.Named(stage, _, value):
                if node not in self._known:
                    self._known[node] = self.stages.add(stage, self._value(value))
                return self._known[node]
            case tree.Checked(value, fault, column, _, complaint):
                shown = function("COALESCE", cast(self.columns[column], "TEXT"), text(""))  # or nothing would stop
                stop = failure(f"A value {complaint} in {column}: ", shown, self._dialect)
                return case((self._test(fault), stop), otherwise=self._value(value))
        raise NotImplementedError(node)

    def _called(self, node: tree.Call) -> Sql:
        if simpler := node.spelt_out():
            return self._value(simpler)
        arguments = list(map(self._value, node.arguments))
        if node.function not in tree.SIGNS:
            return function(node.function.upper(), *arguments)
        terms = [exp.Paren(this=own) if node.is_bracketed(place) else own for place, own in enumerate(arguments)]
        combine = partial(binary, _SIGNS[node.function])
        if len(terms) <= _MOST_IN_A_RUN:
            return reduce(combine, terms)
        return by_halves(lambda left, right: exp.Paren(this=combine(left, right)), terms)

    def _test(self, node: Test) -> Sql:
        match node:
            case tree.Compare(sign, left, right):
                return binary(_SIGNS[sign], self._value(left), self._value(right))
            case tree.IsGap(value):
                return is_null(self._value(value))
            case tree.IsIn(value, numbers):
                return is_in(self._value(value), list(map(self._value, numbers)))
            case tree.Says(column, listed, any_case):
                words = self._words_among(column, listed, any_case)
                return is_in(words, list(map(text, with_database_spellings(dict.fromkeys(listed, 0.0)))))
            case tree.Logic("not", (test,)):
                return negated(self._test(test))
            case tree.Logic(word, tests):
                return exp.Paren(this=reduce(partial(binary, _SIGNS[word]), map(self._test, tests)))
        raise NotImplementedError(node)

    def _label(self, node: Label) -> Sql:
        pairs = list(zip(map(self._test, node.tests), node.labels, strict=True))
        if isinstance(node, tree.Listing):
            parts = [case((test, text(BETWEEN + label)), otherwise=text("")) for test, label in pairs]
            whole_list = by_halves(lambda left, right: exp.Paren(this=joined(left, right)), parts)
            return self.stages.add("marks", function("SUBSTRING", whole_list, whole(len(BETWEEN) + 1)))
        return case(*((test, text(label)) for test, label in pairs))
