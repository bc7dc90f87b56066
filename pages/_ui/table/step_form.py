"""The menus from which one step is put together. Nothing in them counts until the step is added."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages._ui import boxes, cache, draw, state, widgets
from samescale.display.numbers import amount, number
from samescale.display.wording import scaler_heading
from samescale.notes import InputError, quoted
from samescale.preparing.columns import as_text
from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import OF_DATES, OPERATIONS, Calculate
from samescale.preparing.steps.conditions import COMPARISONS, OF_BLANKS, OF_LISTS, Value, column_names
from samescale.preparing.steps.documents import step_document
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.offers import (
    constant_within,
    long_form,
    other_amounts,
    purchase_columns,
    recency_frequency_spend,
)
from samescale.preparing.steps.roll_up import IN_ORDER, RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.shaped import Shaped
from samescale.preparing.steps.spread import Spread
from samescale.preparing.steps.values import groups_of
from samescale.questions.shape import menus
from samescale.reading.table import YEAR
from samescale.reading.typed import Limits, as_typed, typed_number
from samescale.scaling.treatment import DEFAULT_METHOD, after_log
from samescale.study.settings import GROUP_SCALERS, LOGS, LONGEST_UNIT

T = TypeVar("T")


class StepForm:
    """Keeps what was chosen in `draft`. A choice that is no longer on offer gives way to the first that is."""

    def __init__(self, draft: dict[str, Any], shaped: Shaped) -> None:
        self.draft = draft
        self.shaped = shaped
        self.describing: list[str] = []  # the new columns that are to be no features

    def offer_to_describe(self, names: Sequence[str]) -> None:
        if names and self.toggle("Only to describe rows, and not as a feature", "describe"):
            self.describing += names

    def _taking(self, field: str) -> Callable[[Any], None]:
        return partial(self.draft.__setitem__, field)

    def pick(
        self, label: str, field: str, options: Sequence[T], show: Callable[[T], str] = str, *, usual: T | None = None
    ) -> T:
        if not options:
            raise InputError.of("nothing-to-choose", f"The table has no column that suits {quoted(label)} here.")
        wanted = self.draft.get(field, usual)
        value = next((own for sought in (wanted, usual) for own in options if own == sought), options[0])
        widgets.choose(label, f"step.{field}", options, value, self._taking(field), show)
        return value

    def pick_many(
        self, label: str, field: str, options: Sequence[T], show: Callable[[T], str] = str, *, usual: Sequence[T] = ()
    ) -> list[T]:
        values = [value for value in self.draft.get(field, usual) if value in options]
        widgets.choose_many(label, f"step.{field}", options, values, self._taking(field), show)
        return values

    def number(self, label: str, field: str, usual: float, unit: str = "") -> float:
        """What was typed and refused stops the step, so that it is never added with another number."""
        value: float = usual if self.draft.get(field) is None else self.draft[field]
        with st.container(gap="xxsmall"):
            if remark := boxes.number(label, f"step.{field}", value, self._taking(field), unit=unit):
                draw.notes([remark])
                self.draft["refused"] = self.draft.get("refused") or remark.severity != "info"
        return value

    def text(self, label: str, field: str, usual: str = "") -> str:
        boxes.text(
            label, f"step.{field}", self.draft.get(field, ""), self._taking(field), placeholder=usual, max_chars=80
        )
        return str(self.draft.get(field, "")).strip() or usual

    def toggle(self, label: str, field: str) -> bool:
        value = bool(self.draft.get(field))
        st.toggle(label, value, **state.widget_arguments(f"step.{field}", value, self._taking(field)))
        return value


def draft_of(step: Step) -> dict[str, Any]:
    """A step that is to be edited, as the fields of its form."""
    if isinstance(step, RollUp):
        names = {pair: name for name, pair in step.columns.items()}
        return {
            "kind": "roll up",
            "keys": list(step.keys),
            "summaries": list(names),
            "names": names,
            "order": step.order_by,
        }
    if isinstance(step, Band):
        cuts = "; ".join(as_typed(cut, state.study().decimal()) for cut in step.cuts)
        return {"kind": "band", "name": step.name, "column": step.column, "cuts": cuts}
    draft = step_document(step)
    if isinstance(step, Calculate):
        draft |= {"first": step.columns[0], "second": step.columns[-1], "factor": step.factor, "per": step.factor}
        if step.name == menus.usual_name(step.operation, step.columns, step.factor):
            del draft["name"]  # so that it goes on following the formula
    if isinstance(step, Keep) or (isinstance(step, Calculate) and step.operation == "flag"):
        condition = step.condition
        values = list(condition.values)
        draft |= {"column": condition.column, f"values:{condition.column}": values}
        draft |= {f"{end}:{condition.column}": value for end, value in zip(("value", "upper"), values, strict=False)}
    return draft


def _condition(form: StepForm) -> tuple[str, str, Any]:
    column = form.pick(
        "Column", "column", list(form.shaped.roles), usual=next(iter(menus.numeric_columns(form.shaped)), None)
    )
    tests = menus.tests_for(form.shaped, column)
    test = form.pick("Test", "test", list(tests), tests.__getitem__)
    if test in OF_BLANKS:
        return column, test, None
    ends = {"value": "From", "upper": "To"} if test == "between" else {"value": "Value"}
    ordered = test in (*COMPARISONS, "between")
    if column in menus.numeric_columns(form.shaped) and (
        ordered or (form.shaped.roles[column] == "quantity" and test not in OF_LISTS)
    ):
        values: list[Value] = _numbers(form, column, ends)
        return column, test, values
    earlier = form.draft.get(f"values:{column}", ())
    levels = cache.run(menus.levels_of, form.shaped, column)
    levels = [*levels, *(value for value in earlier if value not in levels)]
    if test in OF_LISTS:
        return column, test, form.pick_many("Values", f"values:{column}", levels, as_text)
    usual = {"value": None, "upper": levels[-1] if levels else None}
    return (
        column,
        test,
        [form.pick(label, f"{end}:{column}", levels, as_text, usual=usual[end]) for end, label in ends.items()],
    )


def _numbers(form: StepForm, column: str, ends: Mapping[str, str]) -> list[Value]:
    offered = cache.run(menus.round_values, form.shaped, column)
    usual = {"value": offered[0 if len(ends) > 1 else len(offered) // 2], "upper": offered[-1]}
    unit = form.shaped.units.get(column, "")
    values: list[Value] = [form.number(label, f"{end}:{column}", usual[end], unit) for end, label in ends.items()]
    if len(ends) == 1:
        with st.container(horizontal=True, gap="small", key="round-values"):
            for place, value in enumerate(offered):
                take = partial(form.draft.__setitem__, f"value:{column}", value)
                st.button(
                    amount(value, YEAR if unit == YEAR else "", 6),
                    f"step.round.{place}",
                    on_click=take,
                    type="tertiary",
                )
    return values


def keep(form: StepForm) -> Callable[[], list[Step]]:
    """Each of these draws its menus, and gives a function that makes the steps or says what they lack."""
    column, test, value = _condition(form)
    has_gaps = test not in OF_BLANKS and (form.shaped.frame[column].hasnans or form.draft.get("keep_blank"))
    keep_blank = bool(has_gaps) and form.toggle("Keep blanks too", "keep_blank")
    return lambda: [Keep(column, test, value, keep_blank)]


def calculate(form: StepForm) -> Callable[[], list[Step]]:
    operation = form.pick("Calculation", "operation", list(menus.OPERATION_LABELS), menus.OPERATION_LABELS.__getitem__)
    options: dict[str, Any] = {}
    if operation == "flag":
        column, options["test"], options["value"] = _condition(form)
        columns = [column]
    else:
        columns = _operands(form, operation)
        options = _options(form, operation, columns)
    name = form.text("Name", "name", menus.usual_name(operation, columns or [""], options.get("factor", 1.0)))
    return lambda: [Calculate(name, operation, columns, **options)]


def _operands(form: StepForm, operation: str) -> list[str]:
    names = (menus.date_columns if operation in OF_DATES else menus.numeric_columns)(form.shaped)
    names = cache.run(menus.clock_columns, form.shaped) if operation == "hour" else names
    most = OPERATIONS[operation][1]
    if most > 2:
        return form.pick_many("Columns", "columns", names, usual=names[:2])
    labels = {"ratio": ("Divide", "By"), "difference": ("From", "Take"), "days between": ("From", "To")}
    first, second = labels.get(operation, ("Date" if operation in OF_DATES else "Column", ""))
    columns = [form.pick(first, "first", names)]
    return (
        [*columns, form.pick(second, "second", [name for name in names if name not in columns])] if second else columns
    )


def _options(form: StepForm, operation: str, columns: list[str]) -> dict[str, Any]:
    if operation == "ratio":
        return {"factor": form.pick("Per", "per", sorted({*menus.PER, form.draft.get("per", 1.0)}), number)}
    if operation == "unit":
        factor, offset = form.number("Multiply by", "factor", 1.0), form.number("Then add", "offset", 0.0)
        return {"factor": factor, "offset": offset, "unit": form.text("New unit", "unit")[:LONGEST_UNIT]}
    if operation == "cycle":
        largest = form.shaped.frame[columns[0]].max()
        usual = next((period for period in (4, 7, 12, 24, 53, 60, 360) if largest <= period), 366)
        return {"period": form.number("It comes round every", "period", usual)}
    if operation == "days since":
        last = str(form.shaped.frame[columns[0]].max().date()) if form.shaped.frame[columns[0]].count() else ""
        fixed = filter(None, (last, date.today().isoformat(), form.draft.get("day")))
        days: list[str | None] = [None, *dict.fromkeys(fixed)]
        return {
            "day": form.pick("Counted to", "day", days, lambda day: f"Always {day}" if day else "Each table's last day")
        }
    return {}


def roll_up(form: StepForm) -> Callable[[], list[Step]]:
    likely = cache.run(purchase_columns, form.shaped)
    groups = menus.grouping_columns(form.shaped)
    dates = menus.date_columns(form.shaped)
    if dates and "names" not in form.draft and form.toggle("Recency, frequency and spend", "purchases"):
        customer = form.pick("Customer", "customer", groups, usual=likely["customer"])
        day = form.pick("Date", "date", dates, usual=likely["day"])
        paid = form.pick("Amount", "amount", menus.numeric_columns(form.shaped), usual=likely["amount"])
        orders: list[str | None] = [None, *groups]
        order = form.pick(
            "Count", "orders", orders, lambda name: f"Distinct {name}" if name else "Rows", usual=likely["order"]
        )
        numbers = [name for name in menus.numeric_columns(form.shaped) if name not in (paid, customer)]
        summed = form.pick_many(
            "Also add up, only to describe", "summed", numbers, usual=other_amounts(form.shaped, paid)
        )
        form.describing += summed
        more = _carried(form, [customer]) | {name: (name, "sum") for name in summed}
        return lambda: list(recency_frequency_spend(customer, day, paid, order, more))
    keys = form.pick_many("One row for each", "keys", groups, usual=[likely["customer"] or next(iter(groups), "")])
    offered = cache.run(menus.summaries_on_offer, form.shaped) | form.draft.get("names", {})
    chosen = form.pick_many("With", "summaries", list(offered), offered.__getitem__, usual=list(offered)[:1])
    order_by = None
    if any(summary in IN_ORDER for _, summary in chosen):
        ways: list[str | None] = [*dates, None, *menus.numeric_columns(form.shaped)]
        order_by = form.pick("In order of", "order", ways, lambda name: name or "The file's rows", usual=ways[0])
    columns = {offered[pair]: pair for pair in chosen}
    if earlier := form.draft.get("names"):
        form.offer_to_describe([name for name in columns if name not in earlier.values()])
    elif carried := {name: own for name, own in _carried(form, keys).items() if name not in columns}:
        if not any(summary in IN_ORDER for _, summary in chosen):
            order_by = next(iter(dates), None)  # which a database needs, though every row would do
        columns |= carried
    return lambda: [RollUp(keys, columns, order_by)]


def _carried(form: StepForm, keys: Sequence[str]) -> dict[str, tuple[str, str]]:
    if not (constant := cache.run(constant_within, form.shaped, keys)):
        return {}
    chosen = form.pick_many(
        "Carry along", "carried", list(constant), usual=[name for name in constant if constant[name]]
    )
    form.describing += chosen
    return {name: (name, "first") for name in chosen}


def band(form: StepForm) -> Callable[[], list[Step]]:
    column = form.pick("Column", "column", menus.numeric_columns(form.shaped))
    offered = cache.run(menus.round_values, form.shaped, column)
    typed = form.text("Cuts, with ; between", "cuts", as_typed(offered[len(offered) // 2], state.study().decimal()))
    name = form.text("Name", "name", f"{column} band")
    unit = form.shaped.units.get(column, "")

    def made() -> list[Step]:
        cuts = [typed_number(cut, state.study().decimal(), unit, Limits()) for cut in typed.split(";") if cut.strip()]
        return [Band(name, column, cuts)]

    return made


def spread(form: StepForm) -> Callable[[], list[Step]]:
    likely = cache.run(long_form, form.shaped)
    groups = menus.grouping_columns(form.shaped)
    names = form.pick("A column for each", "names", groups, usual=likely.names if likely else None)
    others = [name for name in groups if name != names]
    keys = form.pick_many("One row for each", "key", others, usual=likely.keys if likely else others[:1])
    values = form.pick("Holding", "values", menus.numeric_columns(form.shaped))
    return lambda: [Spread(keys, names, values).with_levels(groups_of(form.shaped.frame, names).names)]


def within(form: StepForm) -> Callable[[], dict[str, Any]]:
    group = form.pick("Within each", "group", menus.grouping_columns(form.shaped))
    quantities = [name for name, role in form.shaped.roles.items() if role == "quantity" and name != group]
    columns = form.pick_many("Scale", "columns", quantities, usual=state.study().numeric_features()[:3])
    method = form.pick("Scaler", "method", GROUP_SCALERS, scaler_heading, usual=DEFAULT_METHOD)
    log = form.pick("Log first", "log", list(LOGS), LOGS.__getitem__)

    def chosen() -> dict[str, Any]:
        column_names(columns, "a column to scale")
        return {"group": group, "columns": columns, "scaler": after_log(log, method)}

    return chosen
