"""Two synthetic tables in which a leak is easy to follow."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import make_plan
from samescale.preparing.plan import Split
from samescale.preparing.prepare import prepare


@dataclass(frozen=True, eq=False)
class Example:
    """Where features are selected, `noise` random columns are added and the best `keep` are kept."""

    dataset: Dataset
    description: str
    noise: int = 0
    keep: int = 1


def study_hours() -> Example:
    """The last student is far beyond the others, so fitting on all rows visibly moves the scale."""
    frame = pd.DataFrame({"Study hours": [4, 8, 10, 10, 12, 16, 8, 28], "Enrolment order": range(1, 9)})
    plan = make_plan(frame, features=["Study hours"], split=Split("time", "Enrolment order", test_share=0.25))
    description = "Synthetic: eight students' study hours. The first six are for training, the last two for testing."
    return Example(prepare(frame, plan), description)


def pure_noise() -> Example:
    """Among so many random columns, some match the coin by luck."""
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"Noise": draw.normal(100, 1, 200), "Coin toss": draw.permutation(["heads", "tails"] * 100)})
    plan = make_plan(frame, features=["Noise"], target="Coin toss")
    description = "Synthetic: 200 coin tosses and 10,000 columns of random numbers. No model can truly beat 50%."
    return Example(prepare(frame, plan, for_model=True), description, noise=9_999, keep=25)
