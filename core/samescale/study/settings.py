"""Every setting that can be handed on, and the values that it may take for a table.

Names are part of the settings file's format: they may be added, but never renamed or dropped.
"""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

from samescale.numerics.predictors import PREDICTORS
from samescale.questions.coefficients.analysis import MODELS
from samescale.questions.models.view import MOST_SCALERS
from samescale.questions.neighbours.view import FACTORS, MOST_K
from samescale.questions.segments.checks import MOST_K as MOST_SEGMENTS
from samescale.questions.segments.names import NAMED_UNDER, SHAPING_SETTINGS
from samescale.reading.table import Role, Table
from samescale.scaling.methods import LOG_STEPS, METHODS
from samescale.scaling.treatment import PER_COLUMN, after_log

Schema = Mapping[str, Any]

NOISE_COLUMNS = (0, 10, 100, 500, 2_000, 10_000)
MOST_TITLE, MOST_REMARK, MOST_UNIT = 100, 400, 16
MOST_SEED = 2**31 - 1
MOST_WEIGHT = 100
OWN = "page."
FINDINGS = (
    *("spreads", "neighbours", "segments", "cards", "models", "coefficients", "audit", "drift", "advice"),
    *("column", "extreme", "prediction", "equation", "k", "row", "index"),
)

_ON_OFF = {"type": "boolean"}
_NUMBER = {"type": "number"}


def _one_of(options: Iterable[object]) -> Schema:
    return {"enum": list(options)}


def _list_of(item: Schema, most: int = 10_000) -> Schema:
    return {"type": "array", "items": item, "maxItems": most, "uniqueItems": True}


def _between(low: float, high: float, kind: str = "integer") -> Schema:
    return {"type": kind, "minimum": low, "maximum": high}


def _text(most: int) -> Schema:
    return {"type": "string", "maxLength": most}


def schemas_for(table: Table) -> dict[str, Schema]:
    """A name that ends in a dot stands for every setting that starts with it."""
    column, optional_column = _one_of(table.roles), _one_of(["", *table.roles])
    scaler, log = _one_of([*METHODS, PER_COLUMN]), _one_of(["", *LOG_STEPS])
    rows = _one_of(["training", "all", "test"])

    def by_column(value: Schema) -> Schema:
        return {"type": "object", "propertyNames": column, "additionalProperties": value}

    weights, cell = by_column(_between(0, MOST_WEIGHT, "number")), {"type": ["number", "null"]}
    typed = {"type": "object", "properties": {"name": {"type": ["string", "null"]}}, "additionalProperties": cell}
    switches = [
        *("presenter", "drop_duplicates", "neighbours.typing", "neighbours.zoom", "coefficients.target_scaled"),
        *("coefficients.override", "recipe.inverse", "recipe.training", "recipe.segments", "recipe.equation"),
        *("calculator.pasting", "calculator.scaled", "briefing.rows", "neighbours.whole"),
        *("scalers.fill", "recipe.fill"),
        *("models.started", "audit.started", "briefing.started"),
    ]
    calculated = ("Value to scale", "Scaled value to convert back", "Minimum", "Maximum", "Mean", "SD", "Median", "IQR")
    return {
        **dict.fromkeys(switches, _ON_OFF),
        **dict.fromkeys(("split.time", "split.group", "scalers.column", "neighbours.units", "recipe.column"), column),
        **dict.fromkeys(("target", "audit.time", "audit.group", "coefficients.focus"), optional_column),
        **dict.fromkeys(("scalers.log", "neighbours.log", "segments.log", "coefficients.target_log"), log),
        **dict.fromkeys(("range.low", "range.high", "whatif.value"), _NUMBER),
        **dict.fromkeys(("coefficients.penalty.", "coefficients.step."), _NUMBER),
        **dict.fromkeys(("neighbours.weights", "segments.weights", "segments.index.size"), weights),
        **dict.fromkeys(("neighbours.typed", "segments.typed"), by_column(_NUMBER)),
        **dict.fromkeys(("neighbours.typed.level.", "segments.typed.level.", "coefficients.class"), _text(1_000)),
        **dict.fromkeys(("features", "coefficients.logged"), _list_of(column)),
        **dict.fromkeys(("neighbours.axes", "segments.axes"), _list_of(column, 2)),
        "roles": by_column(_one_of(get_args(Role))),
        "units": by_column(_text(MOST_UNIT)),
        "missing": _one_of(["fill", "drop"]),
        **dict.fromkeys(("ddof", "calculator.ddof"), _between(0, 1)),
        "split": _one_of(["random", "time", "group"]),
        "split.start": {"type": "string", "format": "date"},
        "test_share": _between(10, 50),
        "seed": _between(0, MOST_SEED),
        "scaler": scaler,
        "per_column": by_column(_one_of(after_log(log, name) for log in ("", *LOG_STEPS) for name in METHODS)),
        "scalers.methods": _list_of(scaler),
        "whatif.change": _one_of(["add", "move", "remove"]),
        "neighbours.row": _between(0, len(table.frame) - 1),
        "neighbours.row.label": _text(1_000),
        "neighbours.k": _between(1, MOST_K),
        "neighbours.factor": _one_of(FACTORS),
        "leakage.subject": _one_of(["mine", "hours", "noise"]),
        **dict.fromkeys(("leakage.mine.scaler", "leakage.hours.scaler"), rows),
        **dict.fromkeys(("leakage.mine.selection", "leakage.noise.selection"), _one_of(["off", "training", "all"])),
        "leakage.fill": _one_of(["training", "all"]),
        "leakage.column": column,
        "leakage.noise": _one_of(NOISE_COLUMNS),
        "leakage.keep": _between(1, 50),
        "leakage.model": _one_of(PREDICTORS),
        "coefficients.model": _one_of(MODELS),
        "models.scalers": _list_of(scaler, MOST_SCALERS),
        "models.view": _one_of(["components", "lasso", "descent"]),
        "segments.k": _between(2, MOST_SEGMENTS),
        "segments.against": scaler,
        "segments.names.": {"type": "object", "additionalProperties": _text(40)},
        NAMED_UNDER: {
            "type": "object",
            "properties": {
                "names": _text(40),
                "settings": {"type": "object", "propertyNames": _one_of(SHAPING_SETTINGS)},
            },
            "required": ["names", "settings"],
            "additionalProperties": False,
        },
        "segments.index.way": by_column(_one_of(["up", "down"])),
        "recipe.source": _one_of(["current", "upload"]),
        "recipe.batch": _one_of(["next", "test", "upload"]),
        "recipe.export": _one_of(["python", "sql", "excel"]),
        "recipe.dialect": _one_of(["duckdb", "postgres", "spark", "bigquery", "snowflake"]),
        "recipe.sql": {"type": "object", "additionalProperties": _text(300)},
        "briefing.findings": _list_of(_one_of(FINDINGS)),
        "briefing.title": _text(MOST_TITLE),
        "briefing.remark": _text(MOST_REMARK),
        "calculator.task": _one_of(["value", "coefficients", "distances"]),
        "calculator.list": {"type": "string"},
        # For a control that only its own page reads. Its widget checks the value.
        OWN: {"type": ["string", "number", "boolean", "array"], "items": {"type": ["string", "number"]}},
        **{f"calculator.{label}": _NUMBER for label in calculated},
        **dict.fromkeys(("calculator.target_sd", "calculator.level"), cell),
        **{f"calculator.{name}": {"type": "array", "items": typed} for name in ("predictors", "measures", "points")},
    }


def schema_of(name: str, schemas: Mapping[str, Schema]) -> Schema | None:
    families = (schema for start, schema in schemas.items() if start.endswith(".") and name.startswith(start))
    return schemas.get(name) or next(families, None)
