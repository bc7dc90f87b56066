"""A recipe's steps, written once for every export."""

from collections.abc import Mapping

from samescale.preparing.columns import spellings
from samescale.preparing.steps.calculate import DATE_PARTS, Calculate
from samescale.preparing.steps.conditions import COMPARISONS, NEGATED, OF_BLANKS, Condition
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import COUNTS, OF_NUMBERS, RollUp
from samescale.preparing.steps.running import Step, columns_needed, naming
from samescale.preparing.steps.values import day_number
from samescale.preparing.steps.within import FittedGroups
from samescale.recipe.exports.column_formulas import reshaped, stretched, without_codes
from samescale.recipe.exports.writer import StepWriter
from samescale.recipe.parts import Contents
from samescale.scaling.groups import GroupRuler

_MOST_IN_A_RUN = 50


def write_steps(contents: Contents, out: StepWriter) -> None:
    """A step that the language cannot hold is refused by name."""
    for name in columns_needed(contents.all_steps, ()):
        if codes := contents.inputs[name].missing_values:
            out.define(name, without_codes(name, codes, out))
    for name in contents.blank_as_zero:
        out.define(name, out.either(out.measure(name), "0"))
    kinds = {name: "date" for name, rule in contents.inputs.items() if rule.kind == "date"}
    kinds |= dict.fromkeys(contents.text_inputs, "text")
    for number, step in enumerate(contents.all_steps, 1):
        with naming(number, step):
            write_step(step, kinds, out)
        kinds = _kinds_after(step, kinds) if isinstance(step, RollUp) else kinds


def write_step(step: Step | FittedGroups, kinds: Mapping[str, str], out: StepWriter) -> None:
    if isinstance(step, Keep):
        out.keep_rows(_flag(step.condition, "1" if step.keep_blank else "0", out))
    elif isinstance(step, RollUp):
        out.roll_up(step, kinds)
    else:
        formulas = _calculated(step, out) if isinstance(step, Calculate) else _within_groups(step, out)
        for name, formula in zip(step.outputs, formulas, strict=True):
            out.define(name, formula)


def _kinds_after(step: RollUp, kinds: Mapping[str, str]) -> dict[str, str]:
    after = {key: kinds[key] for key in step.keys if key in kinds}
    for name, (source, summary) in step.columns.items():
        if source in kinds and not takes_numbers(source, summary, kinds) and summary not in COUNTS:
            after[name] = kinds[source]
    return after


def takes_numbers(source: str, summary: str, kinds: Mapping[str, str]) -> bool:
    return summary in OF_NUMBERS or (summary in ("min", "max") and kinds.get(source) != "date")


def _added(terms: list[str]) -> str:
    """By halves, as a database limits how deep an expression may go."""
    half = len(terms) // 2
    return " + ".join(terms) if len(terms) <= _MOST_IN_A_RUN else f"({_added(terms[:half])}) + ({_added(terms[half:])})"


def _flag(condition: Condition, if_blank: str, out: StepWriter) -> str:
    column, test = condition.column, condition.test
    passes, fails = ("0", "1") if test in (*NEGATED, "is not blank") else ("1", "0")
    if condition.kind == "text":
        text = out.words(column, lower=False)
        blank = out.is_among(text, [""], column)
        if test in OF_BLANKS:
            return out.when(blank, passes, fails)
        return out.when(blank, if_blank, out.when(out.is_among(text, condition.words, column), passes, fails))
    x = out.measure(column) if condition.kind == "number" else out.day(column)
    limits = [out.number(value, column, "value tested") for value in condition.numbers]
    if test in COMPARISONS:
        result = out.when(f"{x} {test} {limits[0]}", passes, fails)
    elif test == "between":
        result = out.when(f"{x} >= {limits[0]}", out.when(f"{x} <= {limits[1]}", passes, fails), fails)
    else:
        matches = _added([out.when(f"{x} {out.equals} {limit}", "1", "0") for limit in limits])
        result = out.when(f"{matches} > 0", passes, fails)
    return out.when(out.is_null(x), if_blank, result)


def _calculated(step: Calculate, out: StepWriter) -> list[str]:
    first = step.columns[0]
    if step.operation == "flag":
        return [_flag(step.condition, out.null, out)]
    if step.operation in DATE_PARTS:
        return [out.date_part(first, step.operation)]
    if step.operation == "days between":
        return [f"{out.day(step.columns[1])} - {out.day(first)}"]
    if step.operation == "days since":
        end = out.number(day_number(step.day), step.name, "day") if step.day else out.largest(out.day(first))
        return [f"{end} - {out.day(first)}"]
    values = list(map(out.measure, step.columns))
    if step.operation == "cycle":
        angle = f"{values[0]} * {out.number(step.angle, step.name, 'radians for each unit')}"
        return [out.call("SIN", angle), out.call("COS", angle)]
    factor = "" if step.factor == 1 else f" * {out.number(step.factor, step.name, 'factor')}"
    if step.operation == "unit":
        return [f"{values[0]}{factor} + {out.number(step.offset, step.name, 'offset')}"]
    if step.operation == "ratio":
        return [out.when(f"{out.call('ABS', values[1])} > 0", f"{values[0]} / {values[1]}{factor}", out.null)]
    return [{"sum": " + ", "difference": " - ", "product": " * "}[step.operation].join(values)]


def _within_groups(groups: FittedGroups, out: StepWriter) -> list[str]:
    text = out.words(groups.group, lower=False)
    formulas = []
    for name, ruler in groups.rulers.items():
        pooled = ruler.pooled
        centre, spread = group_parameters(name, ruler, text, out)
        x = reshaped(pooled, out.measure(pooled.column), out, "")
        formulas.append(stretched(pooled, f"({x} - {centre}) / {spread}" if pooled.spread else f"0 * {x}", out))
    return formulas


def group_parameters(name: str, ruler: GroupRuler, text: str, out: StepWriter) -> tuple[str, str]:
    """The centre and spread for the group that `text` names."""
    own = {word: ruler.own[group] for word, group in spellings(ruler.own).items()}
    centre = out.look_up(text, {word: pair[0] for word, pair in own.items()}, ruler.pooled.centre, name, "centre")
    spread = out.look_up(text, {word: pair[1] for word, pair in own.items()}, ruler.pooled.spread, name, "spread")
    return centre, spread
