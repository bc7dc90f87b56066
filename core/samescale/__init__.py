"""Do the units of my columns change my answer, and what do I do about it?"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from samescale.notes import InputError
    from samescale.preparing.steps.band import Band
    from samescale.preparing.steps.calculate import Calculate
    from samescale.preparing.steps.keep import Keep
    from samescale.preparing.steps.roll_up import RollUp
    from samescale.preparing.steps.running import prepare
    from samescale.preparing.steps.spread import Spread
    from samescale.questions.coefficients.api import explain_coefficients
    from samescale.questions.leakage.api import measure_leakage
    from samescale.questions.models.api import compare_models
    from samescale.questions.neighbours.api import compare_with_peers, find_neighbours
    from samescale.questions.rankings.api import rank_rows
    from samescale.questions.scalers.api import compare_scalers
    from samescale.questions.segments.api import find_segments
    from samescale.reading.read import read_table
    from samescale.recipe.recipe import Recipe
    from samescale.scaling.scaler import Scaler

__all__ = [
    "Band",
    "Calculate",
    "InputError",
    "Keep",
    "Recipe",
    "RollUp",
    "Scaler",
    "Spread",
    "compare_models",
    "compare_scalers",
    "compare_with_peers",
    "explain_coefficients",
    "find_neighbours",
    "find_segments",
    "measure_leakage",
    "prepare",
    "rank_rows",
    "read_table",
]

# Imported on first use: pandas and scikit-learn take seconds to load.
_HOMES = {
    "Calculate": "preparing.steps.calculate",
    "Band": "preparing.steps.band",
    "Spread": "preparing.steps.spread",
    "Keep": "preparing.steps.keep",
    "RollUp": "preparing.steps.roll_up",
    "prepare": "preparing.steps.running",
    "InputError": "notes",
    "Recipe": "recipe.recipe",
    "Scaler": "scaling.scaler",
    "compare_models": "questions.models.api",
    "find_segments": "questions.segments.api",
    "compare_scalers": "questions.scalers.api",
    "explain_coefficients": "questions.coefficients.api",
    "compare_with_peers": "questions.neighbours.api",
    "find_neighbours": "questions.neighbours.api",
    "measure_leakage": "questions.leakage.api",
    "rank_rows": "questions.rankings.api",
    "read_table": "reading.read",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'samescale' has no attribute {name!r}")
    return getattr(import_module(f"samescale.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
