"""What a command's flags and settings file ask for."""

import csv
from argparse import Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samescale.cli.streams import read_input
from samescale.notes import InputError, Note
from samescale.reading.formats.dialect import SEPARATOR_NAMES
from samescale.study.source import Upload

if TYPE_CHECKING:
    from samescale.study.study import Study

_PASSED_ON = (
    "sheet",
    "encoding",
    "table",
    "header_row",
    "last_row",
    "keep_rows",
    "drop_rows",
    "date_order",
    "header_lines",
    "stack",
    "turn",
    "merged",
)
_SEPARATORS = {name: mark for mark, name in SEPARATOR_NAMES.items()}
_MARKS = {"point": ".", "comma": ","}


def overrides(options: Namespace) -> dict[str, Any]:
    """The keywords of `read_table`."""
    like: dict[str, list[str]] = {}
    for column, word in options.drop_like or ():
        like.setdefault(column, []).append(word)
    return {
        "drop_like": like or None,
        **{name: getattr(options, name) for name in _PASSED_ON},
        "separator": _SEPARATORS.get(options.separator, options.separator),
        "decimal": _MARKS.get(options.decimal, options.decimal),
        "missing_values": options.missing,
    }


def names_in(text: str | None, known: Iterable[object] = ()) -> list[str] | None:
    """A list such as a,b. A name that has a comma of its own goes in double quotes."""
    if text is None:
        return None
    if text in known:
        return [text]
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def chosen_by_flags(options: Namespace, columns: Iterable[object]) -> dict[str, Any]:
    """Fields of a `Request`."""
    given = {name: getattr(options, name) for name in ("scaler", "within", "segments", "target")}
    given["features"] = names_in(options.features, columns)
    given["missing"] = "fill" if options.fill else None
    return {name: value for name, value in given.items() if value is not None}


def study_with_settings(options: Namespace, file: Upload) -> "tuple[Study, list[Note]]":
    from samescale.keeping.opening import open_study

    path = options.file if isinstance(options.file, Path) else None
    study, notes = open_study(file, path, read_input(options, "settings"), None)
    if faults := study.shaped().faults:
        raise InputError.of(faults[0].code, faults[0].message, "Change the step in the dashboard, and save again.")
    if options.within and study.within():
        raise InputError.of("bad-arguments", "The settings already scale within groups.", "Leave out --within.")
    return study, [note for note in notes if note.code != "no-target"]


def chosen_in_settings(study: "Study", flags: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a `Request` for the Recipe page's recipe on all the rows, but for what the `flags` choose."""
    from samescale.recipe.fitting import Extras
    from samescale.recipe.page.view import RecipeView
    from samescale.scaling.treatment import HALF_OF_A_PAIR
    from samescale.study.settings import DDOF, DROP_DUPLICATES, SEED

    view, plan = RecipeView(study), study.plan()
    scaling = view.scaling()
    features = [name for name in plan.features if name != flags.get("target")]
    # Segments, a score and weights are those of the settings' own features.
    own_features = "features" not in flags and len(features) == len(plan.features)
    extras = view.extras() if own_features else Extras()
    if "target" in flags:
        extras = Extras(extras.names, ranking=extras.ranking)
    weights = {name: own / HALF_OF_A_PAIR if name in plan.paired else own for name, own in scaling.weights.items()}
    return {
        "features": features,
        "scaler": scaling.scaler,
        "weights": weights if own_features else {},
        "roles": {**study.shaped_by([]).roles, **study.roles()},
        "steps": study.shaped().steps,
        "with_rows_left_out": study.steps(),
        "within": study.within(),
        "ddof": study[DDOF],
        "feature_range": plan.scaling.feature_range,
        "missing": view.dataset().plan.missing,
        "drop_duplicates": study[DROP_DUPLICATES],
        "seed": study[SEED],
        "target": plan.target if extras.model else None,
        "extras": extras,
        **flags,
    }
