"""A recipe as JSON. docs/recipes.md describes the format."""

import json
from dataclasses import asdict
from importlib.resources import files
from typing import Any

from samescale.files import damaged, read_document
from samescale.notes import InputError
from samescale.preparing.steps.documents import step_document, step_from
from samescale.preparing.steps.running import columns_needed
from samescale.preparing.steps.within import FittedGroups
from samescale.reading.table import ColumnRule
from samescale.recipe.earlier_formats import brought_up_to_date
from samescale.recipe.parts import (
    Contents,
    Equation,
    FileRules,
    LevelCounts,
    Origin,
    Reference,
    Sample,
    StoredColumn,
    StoredSegments,
)
from samescale.recipe.stored_scorecard import scorecard_document, scorecard_from
from samescale.scaling.groups import GroupRuler
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.shape_steps import ShapeStep
from samescale.scaling.treatment import Treatment, after_log

FORMAT = "samescale-recipe"
VERSION = 3


def to_json(contents: Contents) -> str:
    """Python writes the shortest digits that read back as the same float."""
    equation = contents.equation
    groups = contents.groups
    document = {
        "format": FORMAT,
        "version": VERSION,
        "conventions": {"sd_ddof": contents.columns[0].ruler.treatment.ddof, "quartiles": "linear"},
        "fitted_on": asdict(contents.origin),
        "reading": asdict(contents.file_rules),
        "inputs": {name: asdict(rule) for name, rule in contents.inputs.items()},
        "steps": list(map(step_document, contents.steps)),
        "days_covered": contents.days_covered,
        "within": groups
        and {"group": groups.group, "columns": {name: _group_document(own) for name, own in groups.rulers.items()}},
        "identifiers": contents.identifiers,
        "fills_gaps": contents.fills_gaps,
        "level_counts": {name: asdict(counts) for name, counts in contents.level_counts.items()},
        "columns": [_column_document(column) for column in contents.columns],
        "segments": contents.segments and asdict(contents.segments),
        "score": contents.scorecard and scorecard_document(contents.scorecard),
        "equation": equation
        and {
            **{key: getattr(equation, key) for key in ("target", "link", "positive", "intercept", "categories")},
            "terms": [{**_steps_document(ruler), "slope": slope} for ruler, slope in equation.slopes],
        },
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _steps_document(ruler: ColumnRuler) -> dict[str, Any]:
    log = ruler.treatment.log
    shape_step = ruler.shape_step
    shape = shape_step and {
        "kind": shape_step.kind,
        **{field: getattr(shape_step, field) for field in shape_step.stored},
    }
    return {"name": ruler.column, "log": log and log.name, "method": ruler.treatment.method.name, "shape": shape}


def _column_document(column: StoredColumn) -> dict[str, Any]:
    ruler = column.ruler
    return {
        **_steps_document(ruler),
        "centre": ruler.centre,
        "spread": ruler.spread,
        "spread_is_sd_fallback": ruler.sd_fallback,
        "range": ruler.treatment.ends,
        "weight": ruler.treatment.weight,
        "fill": column.fill,
        "levels": column.levels,
        "unit": column.unit,
        "reference": asdict(column.reference),
    }


def _group_document(ruler: GroupRuler) -> dict[str, Any]:
    pooled = ruler.pooled
    return {
        "source": pooled.column,
        "scaler": pooled.treatment.name,
        "range": pooled.treatment.ends,
        "pooled": (pooled.centre, pooled.spread),
        "groups": ruler.own,
    }


def from_json(data: bytes) -> Contents:
    """Refuses a file that is foreign, damaged or too new."""
    schema = json.loads(files("samescale.recipe").joinpath("schema.json").read_bytes())
    document = read_document(data, "recipe", VERSION, schema, brought_up_to_date)
    try:
        return _checked(_contents(document))
    except InputError as error:
        raise damaged("recipe", error.note.message.rstrip(".")) from error
    except (TypeError, OverflowError) as error:
        raise damaged("recipe", "a parameter is wrong") from error


def _tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}


def _ruler(entry: dict[str, Any], ddof: int = 1) -> ColumnRuler:
    """An equation's term has the steps before the linear one, and no more."""
    treatment = Treatment(
        after_log(entry["log"], entry["method"]), ddof, tuple(entry.get("range", (0.0, 1.0))), entry.get("weight", 1.0)
    )
    return ColumnRuler(
        entry["name"],
        treatment,
        entry.get("centre", 0.0),
        entry.get("spread", 1.0),
        _shape_step(entry, treatment.method.shape_step),
        entry.get("spread_is_sd_fallback", False),
    )


def _shape_step(entry: dict[str, Any], expected: type[ShapeStep] | None) -> ShapeStep | None:
    """Checked against the fields that its method declares."""
    from jsonschema import Draft202012Validator

    shape = entry["shape"]
    schema = dict[str, Any](type="null")
    if expected:
        fields = {"kind": {"const": expected.kind}, **expected.stored}
        schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    if not Draft202012Validator(schema).is_valid(shape):
        raise InputError.of("damaged-recipe", f"the shape of “{entry['name']}” does not suit its method")
    return expected(**_tuples({field: shape[field] for field in expected.stored})) if expected else None


def _groups(within: dict[str, Any], ddof: int) -> FittedGroups:
    rulers = {}
    for name, entry in within["columns"].items():
        treatment = Treatment(entry["scaler"], ddof, tuple(entry["range"]))
        own = {group: (centre, spread) for group, (centre, spread) in entry["groups"].items()}
        rulers[name] = GroupRuler(ColumnRuler(entry["source"], treatment, *entry["pooled"]), own)
    return FittedGroups(within["group"], rulers)


def _contents(document: dict[str, Any]) -> Contents:
    columns = tuple(
        StoredColumn(
            _ruler(entry, document["conventions"]["sd_ddof"]),
            entry["unit"],
            entry["fill"],
            tuple(entry["levels"]),
            Reference(**_tuples(entry["reference"])),
        )
        for entry in document["columns"]
    )
    segments = document["segments"]
    equation = document["equation"]
    if equation:
        slopes = tuple((_ruler(term), term["slope"]) for term in equation.pop("terms"))
        equation = Equation(slopes=slopes, **equation)
    origin = document["fitted_on"]
    if origin["sample"]:
        origin["sample"] = Sample(**_tuples(origin["sample"]))
    return Contents(
        columns,
        Origin(**origin),
        FileRules(**_tuples(document["reading"])),
        tuple(document["identifiers"]),
        segments and StoredSegments(tuple(segments["names"]), tuple(map(tuple, segments["centres"]))),
        equation,
        tuple(map(step_from, document["steps"])),
        document["within"] and _groups(document["within"], document["conventions"]["sd_ddof"]),
        {name: ColumnRule(**_tuples(rule)) for name, rule in document["inputs"].items()},
        document["days_covered"],
        document["score"] and scorecard_from(document["score"]),
        document["fills_gaps"],
        {name: LevelCounts(**counts) for name, counts in document["level_counts"].items()},
    )


def _checked(contents: Contents) -> Contents:
    """What a schema cannot say: that the parts agree with one another."""
    names = [column.name for column in contents.columns]
    segments = contents.segments
    references = [column.reference for column in contents.columns]
    knots = [getattr(column.ruler.shape_step, "knots", ()) for column in contents.columns]
    scored = {criterion.name for criterion in contents.scorecard.criteria} if contents.scorecard else set()
    faults = {
        "a column appears twice": len(set(contents.needed)) < len(contents.needed),
        "its inputs are not those that it needs": set(contents.inputs)
        != set(columns_needed(contents.all_steps, contents.needed)),
        "a scaler within groups is not linear": contents.groups
        and not all(own.pooled.treatment.method.linear for own in contents.groups.rulers.values()),
        "it counts the levels of a column that has none": not set(contents.level_counts) <= set(contents.categories),
        "a flag does not have two levels": any(len(column.levels) == 1 for column in contents.columns),
        "its quantiles are out of order": any(
            list(run) != sorted(run) for run in [*knots, *(r.cuts for r in references)]
        ),
        "a drift reference does not add up": any(
            not len(r.cuts) == len(r.below) == len(r.up_to) or max(*r.below, *r.up_to) > r.count for r in references
        ),
        "the segment centres do not match the columns": segments
        and (
            len(segments.names) != len(segments.centres)
            or {len(centre) for centre in segments.centres} != {len(segments.centres[0])}
            or not 0 < len(segments.centres[0]) <= len(names)
            or not scored.issuperset(list(names)[len(segments.centres[0]) :])
        ),
        "the score uses a column that it does not have": contents.scorecard
        and any(criterion.name not in names for criterion in contents.scorecard.criteria),
        "the equation uses a column that it does not have": contents.equation
        and any(ruler.column not in names for ruler, _ in contents.equation.slopes),
    }
    for fault, found in faults.items():
        if found:
            raise InputError.of("damaged-recipe", fault)
    return contents
