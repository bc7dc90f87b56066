"""Controls for the choices that hold on every page."""

from datetime import datetime
from functools import partial

import streamlit as st

from pages._ui import cache, draw, state, widgets
from samescale.display.dependence_sentences import alike
from samescale.display.numbers import day
from samescale.display.wording import scaler_heading
from samescale.notes import InputError, Note, counted
from samescale.preparing.rows.duplicates import count_duplicates
from samescale.preparing.rows.splits import first_test_day
from samescale.questions.data.column_list import gap_counts
from samescale.scaling import purposes
from samescale.scaling.methods import METHODS
from samescale.study.choice import Choice
from samescale.study.setting import Toggle
from samescale.study.settings import (
    DDOF,
    DROP_DUPLICATES,
    FEATURES,
    FIRST_TEST_DAY,
    GAP_POLICY,
    RANGE_HIGH,
    RANGE_LOW,
    ROW_NOUN,
    SCALER,
    SEED,
    SPLIT,
    SPLIT_COLUMN,
    TARGET,
    TEST_PERCENT,
    scaler_for,
)


def features(place: str = "") -> None:
    hint = "The columns that describe a row. They are what gets scaled, compared and used to predict."
    with st.container(key=f"features-box{place}"):
        widgets.pick_many("Features", FEATURES, place=place, help=hint)


def target(place: str = "") -> None:
    hint = "The column to predict or explain. Rows that lack it are left out of models, never filled."
    widgets.pick("Target", TARGET, lambda name: name or "No target", help=hint, place=place)


def row_noun() -> None:
    widgets.text("The rows are", ROW_NOUN, help="What the rows stand for, in the plural: customers, days, houses.")


def missing(place: str = "") -> None:
    plan = state.study().plan()
    hint = (
        "Gaps are filled only where a distance or a model needs a value, and scalers are fitted without them. "
        "Where rows are held out for testing, the median comes from the training rows alone. "
        "The Coefficients page never fills one."
    )
    widgets.switch("When a feature is missing", GAP_POLICY, help=hint, place=place)
    draw.fine_print(cache.run(gap_counts, state.study().table().frame, plan.features, plan.target))
    duplicates(place)


def fill_download(setting: Toggle, place: str = "") -> None:
    hint = "Otherwise a gap stays blank. A further column says which values were filled."
    widgets.toggle("Fill gaps with the median", setting, help=hint, place=place)


def scaler(purpose: purposes.Purpose) -> str:
    """It says why, if the scaler that was chosen on another page does not suit this one."""
    hint = "Choose per column on the Scalers page. " + purposes.not_offered(purpose)
    chosen = widgets.pick("Scaler", scaler_for(purpose), scaler_heading, help=hint)
    wanted = state.study().stored(SCALER) or chosen
    if wanted != chosen and (reason := purposes.objection(METHODS[wanted], purpose)):
        draw.fine_print(f"{scaler_heading(wanted)} is not used here, because {reason}.")
    return chosen


def log_step(setting: Choice[str], label: str = "Log first", also: str = "") -> None:
    hint = "A log pulls in a long tail of high values. It needs values above 0; log(1 + x) also allows 0."
    widgets.switch(label, setting, help=f"{hint} {also}".strip())


def duplicates(place: str = "") -> None:
    """Drawn only if the table has some."""
    if count := cache.run(count_duplicates, state.study().table().frame, state.study().roles()):
        hint = "A duplicate repeats an earlier row in every column but the identifiers. This holds on every page."
        label = f"Drop {counted(count, 'duplicate row')}"
        if state.study().columns_with("identifier"):
            label += ", identifiers aside"
        widgets.toggle(label, DROP_DUPLICATES, help=hint, place=place)


def conventions() -> None:
    widgets.switch("The SD divides by", DDOF, help="n − 1 is what Excel and R use; n is what scikit-learn uses.")
    left, right = st.columns(2)
    with left:
        widgets.number("Min-max from", RANGE_LOW)
    with right:
        widgets.number("Min-max to", RANGE_HIGH)
    if state.study().feature_range() is None:
        st.warning("The lower end must come first, so 0 to 1 is used.", icon=":material/warning:")


def split(*, folds_only: bool = False) -> None:
    """Folds by time roll forward through all the rows, so with `folds_only` there is no cut to choose."""
    study = state.study()
    hint = "Split by time to predict the future, or by group to predict for new customers. It holds on every page."
    kind = widgets.switch("Split the rows", SPLIT, help=hint)
    if kind != "random":
        widgets.pick("Order by" if kind == "time" else "Group by", SPLIT_COLUMN[kind])
    if kind == "time" and not study.columns_with("date"):
        draw.fine_print("The table has no date, so low values of this column count as earlier.")
    if kind == "time" and folds_only:
        draw.fine_print("Each period is predicted from the rows before it.")
    elif days := study.start_days(study.split()):
        _first_test_day(days)
    else:
        widgets.slide("Test share", TEST_PERCENT, step=5, format="%d%%")


def offer_matching_split() -> None:
    """Where rows hang together and the split ignores it."""
    study = state.study()
    try:
        found = study.dependence().found
    except InputError:  # without a target there is no score to flatter
        return
    if not found or study.split().kind != "random" or state.presenting():
        return
    split = found.matching_split()
    if split.column not in study.split_columns(split.kind):
        return
    message = f"{alike(found)} A random split puts such rows on both sides, which can flatter a score."
    draw.notes([Note("dependent-rows", message, severity="warning", column=split.column)])
    chosen = SPLIT.set_to(split.kind) | SPLIT_COLUMN[split.kind].set_to(str(split.column))
    st.button(f"Split by {split.kind}", key="matching-split", on_click=state.put_all, args=(chosen,))


def _first_test_day(days: list[str]) -> None:
    """A list, as a date box takes what was typed only once it is left, by when a download may have used the old day."""
    start = cache.run(first_test_day, state.study().dataset())
    hint = "Type part of a date, such as Jan 2025, to find it."
    take = partial(state.put, FIRST_TEST_DAY)
    widgets.choose(
        "Test rows start on", FIRST_TEST_DAY.name, sorted({start, *days}), start, take, _day_label, help=hint
    )


def _day_label(text: str) -> str:
    return f"{day(datetime.fromisoformat(text))} ({text})"


def seed() -> None:
    widgets.whole_number("Seed", SEED, help="Another seed makes other random draws.")
