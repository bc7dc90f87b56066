"""Do my test rows leak into training?"""

from dataclasses import replace

from pages._ui import audit_panel, cache, controls, draw, shell, state, widgets
from pages._ui.panel import Panel, panel
from samescale.display.numbers import capitalised
from samescale.display.section import Section
from samescale.notes import InputError
from samescale.preparing.dataset import Dataset
from samescale.questions.leakage import examples, scores_section, values_section
from samescale.questions.leakage.examples import Example
from samescale.questions.leakage.pipeline import FillRows, FittedOn, ScalerRows, SelectionRows
from samescale.questions.leakage.scores import default_keep, score_leak
from samescale.questions.leakage.values import leak_values, most_exposed
from samescale.scaling.treatment import Scaling
from samescale.study.settings import NOISE_COLUMNS

SUBJECTS = {"mine": "My data", "hours": "Eight rows", "noise": "Pure noise"}
EXAMPLES = {"hours": examples.study_hours, "noise": examples.pure_noise}
SCALER_ROWS: dict[ScalerRows, str] = {"training": "Training", "all": "All rows", "test": "Test, refitted"}
FILL_ROWS: dict[FillRows, str] = {"training": "Training", "all": "All rows"}
SELECTION_ROWS: dict[SelectionRows, str] = {"off": "Off", "training": "Training", "all": "All rows"}


def my_rows() -> Dataset:
    """The values need no target, so a target that cannot be used does not stop them."""
    try:
        return state.study().dataset(for_model=True)
    except InputError:
        return state.study().dataset()


def show_values(frame: Panel, subject: str, example: Example | None) -> tuple[FittedOn, Scaling]:
    start = example.steps if example else FittedOn(scaler="all")
    dataset = example.dataset if example else my_rows()
    if not dataset.quantities:
        with frame.more_settings():
            controls.split()
            controls.seed()
        frame.show(Section("No feature is a quantity, so no scaler can leak. Other steps still can.", ()))
        return FittedOn(), Scaling()
    fill, name = start.fill, dataset.require_quantities()[0].name
    scaling = state.study().scaling(state.study().scaler("leakage"))
    with frame.what_if:
        hint = "Only the training rows are honest: a model in use cannot learn from rows that are yet to come."
        scaler = widgets.switch("Fit the scaler on", f"leakage.{subject}.scaler", SCALER_ROWS, start.scaler, help=hint)
    with frame.controls:
        if not example:
            if any(column.summary.missing for column in dataset.features):
                fill = widgets.switch("Fill gaps with the median of", "leakage.fill", FILL_ROWS, start.fill)
            names = [column.name for column in dataset.quantities]
            name = widgets.pick("Column", "leakage.column", names, cache.run(most_exposed, dataset, scaling))
    with frame.more_settings():
        if not example:
            controls.split()
            controls.seed()
        controls.scaler("leakage")
        controls.conventions()
    result = cache.run(leak_values, dataset, name, FittedOn(scaler, fill), scaling)
    frame.show(cache.run(values_section.values, dataset, result, scaling))
    return result.steps, scaling


def show_score(frame: Panel, subject: str, example: Example | None, steps: FittedOn, scaling: Scaling) -> None:
    dataset = example.dataset if example else state.study().dataset_for_leaks()
    dataset.require_target()
    with frame.what_if:
        hint = "Keeping the columns most related to the target. Done on all rows, it lets the test rows' answers in."
        start = example.steps.selection if example else "off"
        selection = widgets.switch(
            "Select features on", f"leakage.{subject}.selection", SELECTION_ROWS, start, help=hint
        )
    with frame.controls:
        noise, keep = (example.noise, example.steps.keep) if example else (0, steps.keep)
        if selection != "off" and not example:
            hint = "Columns of random numbers. The more there are, the more will fit the target by luck."
            noise = widgets.slide_through(
                "Add noise columns", "leakage.noise", NOISE_COLUMNS, 0, "{:,}".format, help=hint
            )
            most = min(dataset.width + noise, 50)
            keep = widgets.slide("Columns to keep", "leakage.keep", 1, most, default_keep(dataset.width, noise))
        models = list(scores_section.MODEL_LABELS)
        model = widgets.pick(
            "Model", "leakage.model", models, "knn", lambda m: capitalised(scores_section.MODEL_LABELS[m])
        )
    result = cache.run(
        score_leak, dataset, replace(steps, selection=selection, keep=keep), scaling, model, noise, cache.run
    )
    frame.show(cache.run(scores_section.scores, dataset, result, scaling))


def render() -> None:
    with panel("values", __doc__, first=True) as first:
        with first.controls:
            subject = widgets.switch("Show", "leakage.subject", SUBJECTS, "mine", help="Your table, or an example.")
            example = cache.run(EXAMPLES[subject]) if subject in EXAMPLES else None
            if example:
                draw.fine_print(example.description)
        if example and example.dataset.target:
            show_score(first, subject, example, example.steps, Scaling())
        else:
            steps, scaling = show_values(first, subject, example)
    if first.shown and not example:
        with panel("leak", "Does the leak change the score?") as second:
            show_score(second, subject, None, steps, scaling)
        if second.shown:
            with panel("audit", "Which shortcuts would flatter my model?") as third:
                audit_panel.show(third)


shell.page(render)
