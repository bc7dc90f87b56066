"""How a table's rows hang together: within a key that repeats, or along time."""

from dataclasses import dataclass

from samescale.notes import InputError, Note, counted, listed, quoted
from samescale.numerics.sandwich import Blocks
from samescale.preparing.columns import group_codes
from samescale.preparing.dataset import Dataset
from samescale.preparing.plan import Split
from samescale.preparing.rows.time_order import period_numbers

ENOUGH_CLUSTERS = 20
_FEWEST_PERIODS = 4


@dataclass(frozen=True)
class Dependence:
    """With both, it is a panel, and is clustered. With neither, the rows are independent."""

    cluster: str | None = None
    time: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.cluster is not None or bool(self.time)

    def matching_split(self) -> Split:
        return Split("time", self.time[0]) if self.cluster is None else Split("group", self.cluster)


def blocks_of(dataset: Dataset, dependence: Dependence) -> Blocks:
    """For the rows in use. It refuses too few to measure any scatter among."""
    if dependence.cluster is not None:
        blocks = Blocks.of(group_codes(dataset.frame[dependence.cluster])[dataset.positions])
        if blocks.count < 2:
            message = (
                f"{quoted(dependence.cluster)} has fewer than two groups in the rows in use, so none can be compared."
            )
            raise InputError.of("one-cluster", message, "Choose another column, or none.", dependence.cluster)
        return blocks
    blocks = Blocks.of(period_numbers(dataset.frame, dependence.time)[dataset.positions], in_time_order=True)
    if blocks.count < _FEWEST_PERIODS:
        message = (
            f"The rows in use have {counted(blocks.count, 'value')} of {quoted(*dependence.time)}, "
            f"and allowing for time order takes {_FEWEST_PERIODS}."
        )
        raise InputError.of("too-few-periods", message, "Choose another column, or none.", dependence.time[0])
    return blocks


def block_notes(dependence: Dependence, blocks: Blocks) -> list[Note]:
    names = dependence.time if dependence.cluster is None else (dependence.cluster,)
    notes = []
    if loose := blocks.loose_rows:
        message = (
            f"With no {listed((quoted(name) for name in names), last='or')} to go by, {counted(loose, 'row')} "
            f"{'is' if loose == 1 else 'are'} taken as independent of all others."
        )
        notes.append(
            Note("gaps-in-key", message, "If they are not, the intervals are too narrow.", "warning", names[0])
        )
    if not blocks.in_time_order and blocks.count < ENOUGH_CLUSTERS:
        message = (
            f"{quoted(*names)} has only {blocks.count} groups. With under {ENOUGH_CLUSTERS}, "
            "the intervals are rough, and may still be too narrow."
        )
        notes.append(Note("few-clusters", message, severity="warning", column=names[0]))
    return notes
