"""One meaning for each colour. The hues are mid-tones from colour-blind safe sets, so they suit both themes."""

from samescale.scaling.methods import METHODS
from samescale.scaling.treatment import ScalerChoice, choice_name, shared_method

RAW = "#8b9099"
LEAKY = "#d9412b"
INK = "currentColor"
GUESS = "#8b909966"
EFFECT = "#3f8f8f"  # an estimate in real units, which belongs to no scaler
PER_COLUMN_HUE = "#8d6fd1"
SEGMENTS = ("#4477aa", "#ddaa33", "#44aa99", "#aa4499", "#77771f", "#66ccee", "#8c6d4f", "#9c8fe0")
_HUES = (
    "#e69f00",
    "#2f7fd1",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#a6a020",
    "#8c6d4f",
    "#44aa99",
    "#aa4499",
    "#6a8f2f",
    "#5f6fc9",
    "#b8860b",
    "#2a9db0",
    "#b07aa1",
    "#7f9f6f",
)


def hue(choice: ScalerChoice) -> str:
    """By place in the registry. A log step keeps the hue of the method after it."""
    name = choice_name(shared_method(choice)).rpartition("+")[2]
    if name not in METHODS:
        return PER_COLUMN_HUE
    scalers = [known for known, entry in METHODS.items() if entry.changes_values]
    return _HUES[scalers.index(name) % len(_HUES)] if name in scalers else RAW
