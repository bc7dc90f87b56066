"""What a briefing says of a new batch."""

from samescale.display.brief import Brief, brief
from samescale.display.section import Section
from samescale.notes import Note


def drift(section: Section, drifted: bool, *, held_out: bool) -> Brief:
    """`held_out` says that the batch is the table's own test rows."""
    where = "the held-out test rows" if held_out else "the new batch"
    if not drifted:
        return brief(section, headline=section.headline.replace("The batch's", "The test set's", held_out))
    advice = "Find out why the new batch differs. Unless it is a fault in the data, retrain and test again before use."
    if any(note.code in ("units-changed", "units-in-doubt") for note in section.caveats):
        advice = "Check the new batch's units, and convert first. Retrain only if it still differs."
    moved = Note("drift", f"In {where}, {section.headline}", severity="warning")
    shown = brief(section).exhibits[:2]
    return brief(section, headline=moved.message, advice=[advice] * (not held_out), caveats=[moved], exhibits=shown)
