import numpy as np
import pandas as pd

import samescale as ss
from samescale.questions.leakage import values_section
from samescale.questions.leakage.examples import study_hours
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.values import leak_values
from samescale.questions.leakage.view import AuditView
from samescale.questions.models import sections, why_scale_matters, why_scale_matters_sections
from samescale.questions.models.verdict import effect_of_scaling
from samescale.questions.models.view import ModelsView
from samescale.scaling.treatment import Scaling
from tests.support import dataset, houses, leak_free_table, model_grid, random_table, sample, study


def test_the_value_that_a_leak_moves_most_is_not_mistaken_for_a_row():
    example = study_hours()
    moved = leak_values(example.dataset, "Study hours", FittedOn(scaler="all"), Scaling())
    headline = values_section.values(example.dataset, moved, Scaling()).headline
    assert headline.endswith("The value 28 moves most: it scales to 2.18 instead of 4.5.")


def test_of_two_standardised_columns_neither_leads_the_first_component():
    rows = dataset(sample("penguins")[["Body mass", "Flipper length"]])
    sides = why_scale_matters.raw_and_scaled(rows, Scaling())
    section = why_scale_matters_sections.components(
        rows, sides, why_scale_matters.principal_components(sides), Scaling()
    )
    assert section.headline.endswith("no column makes up more than about 50%.")


def test_a_grid_scored_on_a_sample_says_so_in_its_verdict():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(1_600, 2)), columns=["a", "b"])
    said = said_of(frame.assign(y=frame["a"] + draw.normal(size=1_600)), "y", ["ols"])
    assert (
        said[0]
        == "Scaling makes no detectable difference to the models that beat guessing at y, in a sample of 1,500 rows."
    )


def said_of(frame, target, models, scalers=("standard",)):
    effect = effect_of_scaling(dataset(frame, target=target), model_grid(frame, target, scalers, models), Scaling())
    return [sections.headline(effect, target), *sections.model_by_model(effect)]


def test_the_headline_keeps_to_what_changes():
    section = ModelsView(study(houses(60), models__scalers=["standard"])).section()
    assert "gradient descent cannot be fitted" in section.headline and "least squares" not in section.headline
    assert "least squares" in section["model by model"].text


def test_what_cannot_leak_says_why():
    verdicts = ss.measure_leakage(leak_free_table(0)[["a", "y"]], target="y", leaks="all").table["verdict"]
    assert verdicts[2:].str.removeprefix("not applicable, because ").to_dict() == {
        "fill": "no feature has a gap to fill",
        "selection": "there are too few features to select among",
        "target-encoding": "the table has no category to encode",
        "duplicates": "no row in use repeats another",
        "time": "the table has no date",
        "group": "no column is chosen to group the rows, as a store or customer number would",
    }


def test_the_headline_says_when_scaling_hurts():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(200, 12))).add_prefix("noise").assign(signal=draw.normal(0, 100, 200))
    said = said_of(frame.assign(y=frame["signal"] > 0), "y", ["knn", "tree"])
    assert said[0].startswith(
        "Scaling hurts 1 of these 2 kinds of model to predict y. It lowers the score of k-NN from"
    )
    assert said[1] == "Standard scaling hurts k-NN."


def test_a_model_that_only_guesses_is_not_said_to_need_scaling():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"big": draw.normal(0, 1e4, 80), "small": draw.normal(size=80), "y": draw.normal(size=80)})
    assert said_of(frame, "y", ["sgd", "ols"], ["minmax", "standard", "robust"])[0] == (
        "None of these 2 kinds of model predicts y better than guessing, scaled or not."
    )


def test_the_audit_leads_with_the_shortcut_that_inflates_the_score():
    table = random_table(0, 120).assign(label=np.random.default_rng(0).choice(["a", "b"], 120))
    view = AuditView(study(pd.concat([table] * 3)))
    assert view.section(view.result()).headline.startswith("Leaving duplicates across the split would inflate")
