"""Briefs on the columns: how to scale each, and whether a new batch has drifted."""

from collections.abc import Mapping

from samescale.analyses.advice import Advice
from samescale.display import wording
from samescale.display.brief import Brief, brief
from samescale.display.section import Section
from samescale.notes import Note, counted, listed
from samescale.scaling.treatment import Scaling, Treatment

_IN_PLAIN_WORDS = {
    "long-tail": "A log pulls in a long tail of high values, which skew measures: 0 is symmetric.",
    "extremes": "Robust scaling uses the middle half of the values, so extreme ones do not set it.",
    "bounded": "Min-max scaling runs a column from 0 to 1.",
}


def advice(section: Section, advised: Mapping[str, Advice], used: Scaling) -> Brief:
    groups: dict[str, list[str]] = {}
    scaled = {name: entry.treatment for name, entry in advised.items() if Treatment(entry.treatment).changes_values}
    for name, treatment in scaled.items():
        groups.setdefault(_scaling(treatment), []).append(name)
    if not groups:
        return brief(section)
    ordered = sorted(groups.items(), key=lambda group: -len(group[1]))
    parts = [
        f"{label} for {listed(names) if len(names) <= 2 else counted(len(names), 'column')}" for label, names in ordered
    ]
    plan = f"{ordered[0][0]} for every quantity" if len(parts) == 1 else "; ".join(parts)
    support = ["Standard scaling measures each value from its column's average, in units of that column's spread."]
    support += [text for reason, text in _IN_PLAIN_WORDS.items() if any(e.reason == reason for e in advised.values())]
    support += ["This advice comes from each column's shape. It does not promise a better model."]
    if any(used.treatment(name).name != treatment for name, treatment in scaled.items()):
        support += [f"The other findings use the chosen scaler ({wording.scaler_label(used.scaler)}), not this advice."]
    return brief(
        section,
        headline=f"We advise {plan}.",
        support=[" ".join(support)],
        advice=[f"Where scaling is needed, use {plan}."],
    )


def _scaling(treatment: str) -> str:
    chosen = Treatment(treatment)
    return f"{'a log then ' * bool(chosen.log)}{chosen.method.label} scaling"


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
