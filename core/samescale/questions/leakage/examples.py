"""Two synthetic tables in which a leak is easy to follow."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import make_plan
from samescale.preparing.plan import Split
from samescale.preparing.prepare import prepare
from samescale.questions.leakage.pipeline import FittedOn


@dataclass(frozen=True, eq=False)
class Example:
    dataset: Dataset
    steps: FittedOn
    noise: int
    description: str


def study_hours() -> Example:
    frame = pd.DataFrame({"Study hours": [4, 8, 10, 10, 12, 16, 8, 28], "Enrolment order": range(1, 9)})
    plan = make_plan(frame, features=["Study hours"], split=Split("time", "Enrolment order", test_share=0.25))
    description = "Synthetic: eight students' study hours. The first six are for training, the last two for testing."
    return Example(prepare(frame, plan), FittedOn(scaler="all"), 0, description)


def pure_noise() -> Example:
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"Noise": draw.normal(100, 1, 200), "Coin toss": draw.permutation(["heads", "tails"] * 100)})
    plan = make_plan(frame, features=["Noise"], target="Coin toss")
    description = "Synthetic: 200 coin tosses and 10,000 columns of random numbers. No model can truly beat 50%."
    return Example(prepare(frame, plan, for_model=True), FittedOn(selection="all", keep=25), 9_999, description)
