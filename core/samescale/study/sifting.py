"""A link or a file can be stale or edited, so nothing from one reaches a page unless it passes here."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from samescale.notes import InputError, Note, quoted
from samescale.preparing.columns import as_column
from samescale.preparing.plan import FEATURE_ROLES
from samescale.questions.segments.names import NAMED_UNDER
from samescale.reading.roles import require_role_fits
from samescale.reading.table import Role, Table
from samescale.study.settings import OWN, Schema, schema_of, schemas_for
from samescale.study.study import Study

_NAME_FEATURES = (
    *("scalers.column", "neighbours.units", "neighbours.axes"),
    *("leakage.column", "coefficients.logged", "segments.axes"),
)


def sift(study: Study, settings: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The settings that hold for the study's table, and the names of the others."""
    if not settings:
        return {}, []
    from jsonschema import Draft202012Validator, FormatChecker

    table = study.source.table
    schemas, kept, dates = schemas_for(table), {}, FormatChecker(["date"])
    for name, value in settings.items():
        schema = schema_of(name, schemas)
        valid = schema and Draft202012Validator(schema, format_checker=dates).is_valid(value)
        if schema and valid and (name != "roles" or _roles_fit(table, value)):
            kept[name] = value if name.startswith(OWN) else _typed(value, schema)
    if NAMED_UNDER in kept:
        kept[NAMED_UNDER]["settings"] = sift(study, settings[NAMED_UNDER]["settings"])[0]
    _drop_unsuited(replace(study, settings=kept), kept)
    return kept, [name for name in settings if name not in kept]


def to_hand_on(study: Study, *, in_full: bool = False) -> dict[str, Any]:
    """The settings as they now apply. `in_full` states the features and target even if they were never changed."""
    plan = study.plan()
    applied = {"features": list(plan.features), "target": plan.target or ""}
    stated = {name: value for name, value in applied.items() if in_full or name in study.settings}
    return sift(study, {**study.settings, **stated})[0]


def _typed(value: Any, schema: Schema) -> Any:
    """JSON does not tell 2 from 2.0, but a widget does."""
    if options := schema.get("enum"):
        return options[options.index(value)]
    return int(value) if schema.get("type") == "integer" else _floats(value)


def _floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _floats(item) for key, item in value.items()}
    return list(map(_floats, value)) if isinstance(value, list) else float(value) if type(value) is int else value


def _drop_unsuited(study: Study, kept: dict[str, Any]) -> None:
    """`kept` is the study's settings. Each check rests on those before it."""

    def require(name: str, options: Iterable[str]) -> None:
        chosen = kept.get(name, [])
        if not {*([chosen] if isinstance(chosen, str) else chosen)} <= {"", *options}:
            del kept[name]

    require("target", study.columns_with(*FEATURE_ROLES, "constant"))
    require("features", study.columns_with(*FEATURE_ROLES))
    require("coefficients.focus", study.plan().features)
    for kind in ("time", "group"):
        for name in {f"split.{kind}", f"audit.{kind}"} & set(kept):
            require(name, study.split_columns(kind))
    if "split" in kept:
        require("split", [study.split().kind])
    if "split.start" in kept and study.start_days(split := study.split()):
        require("split.start", [split.start or ""])
    if study.get("range.low", 0) >= study.get("range.high", 1):
        for name in ("range.low", "range.high"):
            kept.pop(name, None)
    for name in kept.keys() & _NAME_FEATURES:
        require(name, (feature for feature in study.plan().features if study.roles()[feature] != "category"))
    if "coefficients.class" in kept:
        target, frame = study.target(), study.table().frame
        require("coefficients.class", as_column(target, frame[target], study.roles()[target]).levels if target else ())


def _roles_fit(table: Table, roles: Mapping[str, Role]) -> bool:
    try:
        for name, role in roles.items():
            require_role_fits(name, table.frame[name], role)
    except InputError:
        return False
    return True


def left_out(names: Iterable[str]) -> list[Note]:
    short = [name[:40] for name in names]
    message = f"Left at the default, as the value given does not suit this table: {quoted(*short)}."
    return [Note("setting-ignored", message, severity="warning")] if short else []
