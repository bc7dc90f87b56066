"""The settings that hold on every page. Each may rest on those above it, since they are validated in this order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from samescale.display.numbers import capitalised
from samescale.notes import InputError
from samescale.preparing.guesses.likely_target import likely_target
from samescale.preparing.guesses.row_noun import likely_row_noun
from samescale.preparing.plan import FEATURE_ROLES, Missing, SplitKind
from samescale.preparing.steps.documents import MOST_STEPS, page_step_from
from samescale.reading.columns.roles import ROLES, require_role_fits
from samescale.reading.table import Role
from samescale.scaling import purposes
from samescale.scaling.methods import LOG_STEPS, METHODS
from samescale.scaling.treatment import DEFAULT_METHOD, PER_COLUMN, after_log
from samescale.study.choice import Choice, Choices
from samescale.study.setting import ByColumn, Number, Setting, Structured, Toggle, TypedText, WholeNumber

if TYPE_CHECKING:
    from samescale.study.study import Study

LONGEST_UNIT = 24
GROUP_SCALERS = tuple(name for name, method in METHODS.items() if method.linear and method.changes_values)
SCALERS = (*METHODS, PER_COLUMN)
LOGS = {"": "No", **{step.name: capitalised(step.label) for step in LOG_STEPS.values()}}
SD_DIVISORS = {1: "n − 1", 0: "n"}
SPLIT_KINDS: dict[SplitKind, str] = {"random": "At random", "time": "By time", "group": "By group"}


def _roles_fit(study: "Study", roles: Mapping[str, Role]) -> bool:
    try:
        for name, role in roles.items():
            if name in study.source.table.roles or name in study.shaped().made_from:
                require_role_fits(name, study.values_of(name), role)
    except InputError:
        return False
    return True


@dataclass(frozen=True, eq=False)
class _Target(Choice[str]):
    """A chosen target that can no longer be used gives way to none, and not to a guess."""

    def value_in(self, study: "Study") -> str:
        return self.to_json(study, study.wanted(self))

    def to_json(self, study: "Study", value: str) -> str:
        return value if value in self.on_offer(study) else ""


def _usual_target(study: "Study") -> str:
    table = study.source.table
    if study.shaped().rolled_by:  # the file's outcome is gone, and the new columns describe rather than result
        return ""
    guess = study.source.target or study.run(likely_target, table.frame, table.roles) or ""
    return "" if guess in (study.source.features or ()) else guess


def _usual_features(study: "Study") -> list[str]:
    first = study.first_choices()
    return list(first.features if first else study.source.features or ())


def _usual_row_noun(study: "Study") -> str:
    table = study.table() if study.shaped().rolled_by else study.source.table
    title = "" if study.shaped().rolled_by else study.source.title
    return study.run(likely_row_noun, table.frame, table.roles, title)


def _are_steps(study: "Study", documents: Sequence[Mapping[str, Any]]) -> bool:
    """One whose column is gone is still a step. It is kept, and says why it is skipped."""
    try:
        return all(map(page_step_from, documents))
    except InputError:
        return False


def _split_kinds(study: "Study") -> dict[SplitKind, str]:
    return {kind: label for kind, label in SPLIT_KINDS.items() if kind == "random" or study.split_columns(kind)}


def _is_among_the_dates(study: "Study", day: str) -> bool:
    """Any day passes while the split is not by dates, and is kept for when it is."""
    split = study.split()
    return not study.start_days(split) or study.can_start_on(split, day)


_STEP_LIST = {"type": "array", "items": {"type": "object"}, "maxItems": MOST_STEPS}
STEPS = Structured[Sequence[Mapping[str, Any]]]("steps", [], _STEP_LIST, check=_are_steps)
_WITHIN = {
    "group": {"type": "string"},
    "columns": {"type": "array", "items": {"type": "string"}, "minItems": 1, "uniqueItems": True},
    "scaler": {"enum": [after_log(log, name) for log in LOGS for name in GROUP_SCALERS]},
}
_WITHIN_OR_NOT = {"anyOf": [{"const": {}}, {"required": list(_WITHIN)}]}
WITHIN = Structured[Mapping[str, Any]](
    "within", {}, {"type": "object", "properties": _WITHIN, "additionalProperties": False, **_WITHIN_OR_NOT}
)
COLUMN_ROLES = ByColumn[Role]("roles", each={"enum": list(ROLES)}, check=_roles_fit)
UNITS = ByColumn[str]("units", each={"type": "string", "maxLength": LONGEST_UNIT})
LONGEST_DISPLAY_NAME = 40
DISPLAY_NAMES = ByColumn[str]("names", each={"type": "string", "maxLength": LONGEST_DISPLAY_NAME})
TARGET = _Target(
    "target", _usual_target, lambda study: ["", *study.columns_with(*FEATURE_ROLES, "constant")], follows=(STEPS,)
)
FEATURES = Choices(
    "features",
    _usual_features,
    lambda study: study.columns_with(*FEATURE_ROLES),
    offered=lambda study: study.possible_features(),
    follows=(STEPS, WITHIN, COLUMN_ROLES, TARGET),
)
ROW_NOUN = TypedText("row_noun", _usual_row_noun, longest=30, follows=(STEPS,))
GAP_POLICY = Choice[Missing](
    "missing", "fill", {"fill": "Fill with the median", "drop": "Drop the row"}, about="any table"
)
DROP_DUPLICATES = Toggle("drop_duplicates")
DDOF = Choice("ddof", 1, SD_DIVISORS, about="any table")
RANGE_LOW = Number("range.low", 0.0, about="any table")
RANGE_HIGH = Number("range.high", 1.0, about="any table")
SEED = WholeNumber("seed", 0, 0, 2**31 - 1, about="any table")
TEST_PERCENT = WholeNumber("test_share", 20, 10, 50, about="any table")
_COLUMNS = (STEPS, WITHIN, COLUMN_ROLES, TARGET)
SPLIT = Choice[SplitKind]("split", "random", _split_kinds)
SPLIT_COLUMN = {
    "time": Choice[str]("split.time", "", lambda study: study.split_columns("time"), follows=_COLUMNS),
    "group": Choice[str]("split.group", "", lambda study: study.split_columns("group"), follows=_COLUMNS),
}
FIRST_TEST_DAY = Structured("split.start", "", {"type": "string", "format": "date"}, check=_is_among_the_dates)
SCALER = Choice("scaler", DEFAULT_METHOD, SCALERS, about="any table", tied_to_table=(PER_COLUMN,))
SCALER_BY_COLUMN = ByColumn[str](
    "per_column", each={"enum": [after_log(log, name) for log in LOGS for name in METHODS]}
)
PRESENTING = Toggle("presenter", about="any table")
JOB = Choice(
    "job",
    "scaling",
    {
        "scaling": "Whether to scale",
        "peers": "Peers",
        "effects": "Effects",
        "segments": "Segments",
        "ranking": "Ranking",
    },
    about="any table",
)
# To compare or rank rows is to name them.
BRIEFING_SHOWS_ROWS = Toggle("briefing.rows", lambda study: study[JOB] in ("peers", "ranking"), follows=(JOB,))

# What most defaults follow: all that decides the rows and columns in use, and then how they are scaled and split.
ROWS_AND_COLUMNS: tuple[Setting[Any], ...] = (*_COLUMNS, FEATURES, GAP_POLICY, DROP_DUPLICATES, DDOF, SEED)
SCALING: tuple[Setting[Any], ...] = (SCALER, SCALER_BY_COLUMN, RANGE_LOW, RANGE_HIGH)
SPLITTING: tuple[Setting[Any], ...] = (SPLIT, *SPLIT_COLUMN.values(), TEST_PERCENT, FIRST_TEST_DAY)


def scaler_options(purpose: purposes.Purpose) -> list[str]:
    """An equation can also be fitted on the raw columns. Every other question shows them anyway."""
    options = [*purposes.offered(purpose), PER_COLUMN]
    return ["none", *options] if purpose == "equation" else options


def scaler_for(purpose: purposes.Purpose) -> Choice[str]:
    """The shared scaler, with only the methods that suit the purpose on offer."""
    return SCALER.among(scaler_options(purpose))
