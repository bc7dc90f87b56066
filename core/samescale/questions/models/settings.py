"""The settings of the Models page."""

from typing import Literal

from samescale.scaling.methods import MAIN_METHODS
from samescale.study.choice import Choice, Choices
from samescale.study.settings import SCALER, SCALERS, scaler_options
from samescale.study.study import Study

Mechanism = Literal["components", "lasso", "descent"]


def _usual_scalers(study: Study) -> list[str]:
    return list(dict.fromkeys([*MAIN_METHODS, study.scaler()]))


GRID_SCALERS = Choices(
    "models.scalers", _usual_scalers, SCALERS, offered=lambda study: scaler_options("models"), most=5, follows=(SCALER,)
)
MECHANISM = Choice[Mechanism](
    "models.view", "components", {"components": "PCA", "lasso": "Lasso", "descent": "Gradient descent"}
)
TAB = Choice("models.tab", "grid", {"grid": "Every model", "why": "Why scale matters"})
