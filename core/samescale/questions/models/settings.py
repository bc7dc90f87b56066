"""The settings of the Models page."""

from typing import Literal

from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.treatment import PER_COLUMN
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Toggle
from samescale.study.settings import SCALERS, scaler_options
from samescale.study.study import Study

Mechanism = Literal["components", "lasso", "descent"]


def _usual_scalers(study: Study) -> list[str]:
    return [*MAIN_METHODS, PER_COLUMN] if study.scaler() == PER_COLUMN else list(MAIN_METHODS)


GRID_SCALERS = Choices(
    "models.scalers", _usual_scalers, SCALERS, offered=lambda study: scaler_options("models"), most=5
)
# Settings format 1 has a button for starting. Nothing reads it.
GRID_STARTED = Toggle("models.started")
MECHANISM = Choice[Mechanism](
    "models.view", "components", {"components": "PCA", "lasso": "Lasso", "descent": "Gradient descent"}
)
