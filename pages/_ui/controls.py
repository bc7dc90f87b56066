"""Controls for the choices that hold on every page."""

from datetime import datetime

import streamlit as st

from pages._ui import cache, draw, editors, state, widgets
from samescale.display.numbers import capitalised, day
from samescale.display.wording import scaler_heading
from samescale.notes import counted
from samescale.preparing.dataset import Dataset
from samescale.preparing.duplicates import count_duplicates
from samescale.preparing.plan import FEATURE_ROLES, SplitKind
from samescale.preparing.splits import first_test_day
from samescale.questions.data.column_list import gap_counts
from samescale.reading.typed import Limits
from samescale.scaling import purposes
from samescale.scaling.methods import LOG_STEPS, METHODS
from samescale.scaling.treatment import DEFAULT_METHOD
from samescale.study.settings import MOST_SEED, MOST_UNIT
from samescale.study.study import scaler_options

_NO_TARGET = ""


def features(place: str = "") -> None:
    plan = state.study().plan()
    options = [name for name in state.study().columns_with(*FEATURE_ROLES) if name != plan.target]
    hint = "The columns that describe a row. They are what gets scaled, compared and used to predict."
    with st.container(key=f"features-box{place}"):
        widgets.pick_many("Features", "features", options, plan.features, place=place, help=hint)


def target(place: str = "") -> None:
    options = [_NO_TARGET, *state.study().columns_with(*FEATURE_ROLES, "constant")]
    widgets.pick(
        "Target",
        "target",
        options,
        state.study().target() or _NO_TARGET,
        lambda name: name or "No target",
        help="The column to predict or explain. Rows that lack it are left out of models, never filled.",
        place=place,
    )


def missing(place: str = "") -> None:
    plan = state.study().plan()
    hint = (
        "Gaps are filled only where a distance or a model needs a value, and scalers are fitted without them. "
        "Where rows are held out for testing, the median comes from the training rows alone."
    )
    options = {"fill": "Fill with the median", "drop": "Drop the row"}
    widgets.switch("When a feature is missing", "missing", options, "fill", help=hint, place=place)
    draw.fine_print(cache.run(gap_counts, state.study().table().frame, plan.features, plan.target))
    duplicates(place)


def fill_download(name: str, place: str = "") -> None:
    hint = "Otherwise a gap stays blank. A further column says which values were filled."
    widgets.toggle("Fill gaps with the median", name, help=hint, place=place)


def scaler(purpose: purposes.Purpose) -> str:
    options = scaler_options(purpose)
    hint = "Choose per column on the Scalers page. " + purposes.not_offered(purpose)
    chosen = widgets.pick("Scaler", "scaler", options, DEFAULT_METHOD, scaler_heading, help=hint)
    if (wanted := state.get("scaler", chosen)) != chosen and (reason := purposes.objection(METHODS[wanted], purpose)):
        draw.fine_print(f"{scaler_heading(wanted)} is not used here, because {reason}.")
    return chosen


def log_step(name: str, label: str = "Log first", also: str = "") -> str:
    options = {"": "No", **{step.name: capitalised(step.label) for step in LOG_STEPS.values()}}
    hint = "A log pulls in a long tail of high values. It needs values above 0; log(1 + x) also allows 0."
    return widgets.switch(label, name, options, "", help=f"{hint} {also}".strip())


def unit(label: str, column: str) -> None:
    usual = state.study().table().units.get(column, "")
    widgets.entry(label, "units", column, usual, placeholder="Such as $", max_chars=MOST_UNIT)


def duplicates(place: str = "") -> None:
    if count := cache.run(count_duplicates, state.source().table.frame, state.study().roles()):
        hint = "A duplicate repeats an earlier row in every column but the identifiers. This holds on every page."
        aside = ", identifiers aside" * bool(state.study().columns_with("identifier"))
        widgets.toggle(f"Drop {counted(count, 'duplicate row')}{aside}", "drop_duplicates", help=hint, place=place)


def weights(dataset: Dataset, name: str) -> None:
    editors.weights(name, [feature.name for feature in dataset.features])


def conventions() -> None:
    hint = "n − 1 is what Excel and R use; n is what scikit-learn uses."
    widgets.switch("The SD divides by", "ddof", {1: "n − 1", 0: "n"}, 1, help=hint)
    left, right = st.columns(2)
    with left:
        low = widgets.number("Min-max from", "range.low", 0.0)
    with right:
        high = widgets.number("Min-max to", "range.high", 1.0)
    if low >= high:
        st.warning("The lower end must come first, so 0 to 1 is used.", icon=":material/warning:")


def split(*, folds_only: bool = False) -> None:
    """Folds by time roll forward through all the rows, so with `folds_only` there is no cut to choose."""
    study = state.study()
    labels: dict[SplitKind, str] = {"random": "At random", "time": "By time", "group": "By group"}
    options = {kind: label for kind, label in labels.items() if kind == "random" or study.split_columns(kind)}
    hint = "Split by time to predict the future, or by group to predict for new customers. It holds on every page."
    kind = widgets.switch("Split the rows", "split", options, "random", help=hint)
    if kind != "random":
        names = study.split_columns(kind)
        widgets.pick("Order by" if kind == "time" else "Group by", f"split.{kind}", names, names[0])
    if kind == "time" and not study.columns_with("date"):
        draw.fine_print("The table has no date, so low values of this column count as earlier.")
    if kind == "time" and folds_only:
        draw.fine_print("Each period is predicted from the rows before it.")
    elif days := study.start_days(study.split()):
        start = cache.run(first_test_day, study.dataset())
        # A date box takes what was typed only once it is left, by when a download may have used the old day.
        hint = "Type part of a date, such as Jan 2025, to find it."
        widgets.pick("Test rows start on", "split.start", sorted({start, *days}), start, _day_label, help=hint)
    else:
        widgets.slide("Test share", "test_share", 10, 50, 20, step=5, format="%d%%")


def seed() -> None:
    widgets.number("Seed", "seed", 0, Limits(0, MOST_SEED, whole=True), help="Another seed makes other random draws.")


def _day_label(text: str) -> str:
    return f"{day(datetime.fromisoformat(text))} ({text})"
