"""The settings that only the Coefficients page reads. The equation's own are in `study.equation_settings`."""

from samescale.study.choice import Choice
from samescale.study.equation_settings import EQUATION
from samescale.study.row_settings import RowLabel, TypedRow
from samescale.study.setting import Number, WholeNumber
from samescale.study.settings import ROWS_AND_COLUMNS, UNITS

AS_ODDS = Choice("coefficients.odds", False, {False: "Chance", True: "Odds"}, about="any table")
# A row's label or number. With none, the what-if starts from a typical row.
STARTING_ROW = RowLabel("coefficients.start")
CHANGED_ROW = TypedRow.named("coefficients.changed")
# The column that the headline speaks of. With none, it is the first in the list.
ASKED_ABOUT = Choice[str]("coefficients.focus", "", lambda study: ["", *study.possible_features()])
# A member for each column.
STEP = Number("coefficients.step.", 1.0, follows=(*ROWS_AND_COLUMNS, UNITS))
GROUPS = Choice[str](
    "coefficients.groups",
    "",
    lambda study: study.columns_with("category", "flag", "identifier"),
    follows=(*EQUATION, ASKED_ABOUT),
)
PERCENT_ACTED_ON = WholeNumber("coefficients.acted_on", 10, 1, 100, about="any table")
TAB = Choice(
    "coefficients.tab",
    "terms",
    {
        "terms": "Effects",
        "curve": "Along its range",
        "groups": "By group",
        "predictions": "Rows",
        "what-if": "What if",
        "equation": "Equation",
    },
)
