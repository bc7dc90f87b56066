"""The guide: what "normalisation" can mean, what each method is called elsewhere, and common mistakes."""

from dataclasses import dataclass

from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Grid
from samescale.scaling.methods import METHODS

MEANINGS = Grid(
    "Four things that “normalise” can mean",
    ("Meaning", "It makes", "Shape"),
    [
        ("Min-max", "each column run from 0 to 1", "unchanged"),
        ("Z-score", "each column's mean 0 and SD 1", "unchanged"),
        ("Unit-length rows", "each row's length 1", "changed"),
        ("Towards a normal shape", "each column more bell-shaped", "changed"),
    ],
    text_columns=3,
)


@dataclass(frozen=True)
class Mistake:
    belief: str
    truth: str


MISTAKES = {
    "shape": Mistake("Standardising makes data normal", "It moves the axis. The shape stays as it was."),
    "leak": Mistake(
        "Scaling before the split is harmless",
        "Test rows then help set the scale. Often the score barely moves, but check.",
    ),
    "range": Mistake("Min-max above 1 is an error", "A new value may exceed the training maximum."),
    "models": Mistake("Every model needs scaling", "Least squares and trees predict the same without it."),
    "cause": Mistake(
        "The larger standardised coefficient is the stronger cause",
        "It is an association, and depends on the column's spread.",
    ),
}


def names_elsewhere() -> Grid:
    rows = [
        (capitalised(method.label), *(name or ABSENT for name in method.elsewhere))
        for method in METHODS.values()
        if method.changes_values
    ]
    return Grid("What each is called elsewhere", ("Here", "scikit-learn", "R", "Excel"), rows, text_columns=4)
