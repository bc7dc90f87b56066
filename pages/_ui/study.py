"""The open table with the analyst's shared choices applied."""

import hashlib
from typing import cast

import pandas as pd

from pages._ui import cache, state
from samescale.analyses.dataset import Dataset, prepare
from samescale.analyses.plan import FEATURE_ROLES, Missing, Plan, Split, SplitKind, guess_target, make_plan
from samescale.analyses.scalers import PER_COLUMN
from samescale.analyses.segments import Segments
from samescale.present import methods
from samescale.reading.roles import Role
from samescale.scaling.treatment import DEFAULT_METHOD, Scaling, after_log


def roles() -> dict[str, Role]:
    return {**state.source().table.roles, **state.get("roles", {})}


def units() -> dict[str, str]:
    return {**state.source().table.units, **state.get("units", {})}


def columns_with(*wanted: str) -> list[str]:
    return [name for name, role in roles().items() if role in wanted]


def target() -> str | None:
    chosen = state.get("target", state.source().target or guess_target(state.source().table.roles))
    return chosen if chosen in columns_with(*FEATURE_ROLES, "constant") else None


def split_columns(kind: SplitKind) -> list[str]:
    """The columns that could order or group the rows, likeliest first."""
    frame = state.source().table.frame
    if kind == "time":
        names = columns_with("date") + columns_with("quantity")
    else:
        repeating = [n for n in columns_with("identifier") if cache.run(_repeats, frame, n)]
        names = repeating + columns_with("category") + columns_with("date")
    return [name for name in names if name != target()] if kind != "random" else []


def _repeats(frame: pd.DataFrame, name: str) -> bool:
    return bool(frame[name].dropna().duplicated().any())


def split() -> Split:
    kind, share = cast(SplitKind, state.get("split", "random")), state.get("test_share", 20) / 100
    if not (names := split_columns(kind)):
        return Split(test_share=share)
    column = state.get(f"split.{kind}", names[0])
    return Split(kind, column if column in names else names[0], share)


def plan() -> Plan:
    source, outcome, usable = state.source(), target(), columns_with(*FEATURE_ROLES)
    features = state.get("features", source.features)
    ends = state.get("range.low", 0.0), state.get("range.high", 1.0)
    return cache.run(
        make_plan,
        source.table.frame,
        features=None if features is None else [name for name in features if name in usable and name != outcome],
        target=outcome,
        roles=roles(),
        missing=cast(Missing, state.get("missing", "fill")),
        scaling=Scaling(ddof=state.get("ddof", 1), feature_range=ends if ends[0] < ends[1] else (0.0, 1.0)),
        split=split(),
        seed=state.get("seed", 0),
        units=units(),
        drop_duplicates=state.get("drop_duplicates", False),
        for_equation=True,
    )


def dataset(*, for_model: bool = False) -> Dataset:
    return cache.run(prepare, state.source().table.frame, plan(), for_model=for_model)


def my_choices() -> dict[str, str]:
    """A treatment for each feature that can be scaled: standard for a quantity and none for a flag, until changed."""
    chosen, usual = state.get("per_column", dict[str, str]()), {"quantity": DEFAULT_METHOD, "flag": "none"}
    current = plan()
    return {
        name: chosen.get(name, usual[current.roles[name]]) for name in current.features if current.roles[name] in usual
    }


def scaler_options(purpose: methods.Purpose, *, allow_raw: bool = False) -> list[str]:
    return [*["none"] * allow_raw, *methods.offered(purpose), PER_COLUMN]


def scaler(purpose: methods.Purpose = "models", *, allow_raw: bool = False) -> str:
    """The shared scaler, or the default where it does not suit the purpose."""
    chosen = state.get("scaler", DEFAULT_METHOD)
    return chosen if chosen in scaler_options(purpose, allow_raw=allow_raw) else DEFAULT_METHOD


def scaling(method: str, log: str = "") -> Scaling:
    return plan().scaling.using(my_choices() if method == PER_COLUMN else after_log(log, method))


def naming_of(found: Segments) -> str:
    """The setting that holds these segments' names. Other segments must not inherit them."""
    return f"segments.names.{cache.run(_partition, found)}"


def _partition(found: Segments) -> str:
    return hashlib.sha256(found.labels.to_numpy(dtype="<i8").tobytes()).hexdigest()[:12]
