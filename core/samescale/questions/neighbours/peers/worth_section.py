"""What scaling is worth: how far peers miss the measure under each ruler."""

from collections.abc import Mapping

import pandas as pd

from samescale.display import charts, palette
from samescale.display.numbers import with_unit
from samescale.display.section import Block, Change, Chart, Section, Text, Verdict
from samescale.display.verdict_thresholds import due_to_units
from samescale.display.wording import scaler_heading, scaling_phrase
from samescale.questions.neighbours.peers import wording
from samescale.questions.neighbours.peers.analysis import trial_notes
from samescale.questions.neighbours.peers.matching import Way
from samescale.questions.neighbours.peers.trial import FEWEST_FOR_A_RANGE, Trial

# A smaller share of the raw error counts as barely a change.
_LEAST_SHARE_SAVED = 0.05


def what_scaling_is_worth(trial: Trial, way: Way, others: Mapping[str, float], *, chosen: bool) -> Section:
    """`others` has the error of each further scaler."""
    verdict = _verdict(trial)
    gain = trial.gain("scaled", "raw")
    low, high = sorted(abs(end) for end in (gain.low, gain.high))
    legend = wording.ruler_in_use(trial, way, chosen=chosen)
    if gain.low > 0 or gain.high < 0:
        span = f"{wording.miss(trial.pool, low)} to {wording.miss(trial.pool, high)}"
        legend = f"Scaling {'saves' if gain.size > 0 else 'costs'} {span}, at 95% confidence. {legend}"
    method = [
        f"Errors are mean absolute errors over {trial.count:,} rows.",
        *wording.method(trial, "adjusted" if "adjusted" in trial.found else "weighted"),
    ]
    lead: list[Block] = [error_bars(trial, way, others).named("exhibit"), Text(legend, name="legend")]
    return Section(verdict.evidence, lead, (), trial_notes(trial, way), method, verdict)


def _verdict(trial: Trial) -> Verdict:
    pool, scaling = trial.pool, trial.matcher.scaling
    noun, name = pool.dataset.noun, pool.measure.name
    topic = f"how closely comparable {noun} give {name}"
    guess, raw, scaled = (wording.miss(pool, trial.errors[way]) for way in ("guess", "raw", "scaled"))
    if trial.count < FEWEST_FOR_A_RANGE:
        return Verdict(topic, "unclear", f"{trial.count} {noun} are too few to tell how closely peers give {name}.")
    if not any(map(trial.beats_the_mean, trial.found)):
        evidence = f"Comparable {noun} tell no more about {name} than its plain average does, with scaling or without."
        return Verdict(topic, "unclear", evidence, counts=False)
    gain, enough = trial.gain("scaled", "raw"), _LEAST_SHARE_SAVED * trial.errors["raw"]
    change: Change = "unclear" if max(gain.high, -gain.low) > 2 * enough else "no"
    if detected := gain.low > 0 or gain.high < 0:
        change = "yes" if abs(gain.size) >= enough else "barely"
    judgement = due_to_units(change, pool.dataset, scaling)
    with_it = "With it" if not scaling.weighted else f"With {scaling_phrase(scaling)}"
    evidence = f"Without scaling, comparable {noun} miss {name} by {raw} on average. {with_it}, by {scaled}"
    evidence += "." if detected or raw == scaled else ", a difference that could be chance."
    if not trial.beats_the_mean("scaled") and not trial.beats_the_mean("raw"):
        evidence += f" The plain average misses by {guess}."
    stake = f"{'cuts' if gain.size > 0 else 'raises'} the error of comparable {noun} on {name} from {raw} to {scaled}"
    return Verdict(topic, judgement.change, evidence + judgement.remark, stake, weighted=scaling.weighted)


def error_bars(trial: Trial, way: Way | None, others: Mapping[str, float]) -> Chart:
    """Without a `way` in use, only the plain average, raw and scaled."""
    pool, scaler = trial.pool, trial.matcher.scaling.scaler
    own: dict[str, str] = {"guess": "Plain average, no peers", "raw": "Raw"}
    own["scaled"] = scaler_heading(scaler) if way and isinstance(scaler, str) else "Scaled"
    bars = [(name, trial.errors[key], key) for key, name in own.items()]
    bars += [(scaler_heading(key), error, key) for key, error in others.items()]
    later = (
        key
        for key in trial.found
        if way and key not in own and (key != "weighted" or trial.matcher.learns_weights(key))
    )
    bars += [(wording.WAYS[key], trial.errors[key], key) for key in later]
    colours = {"guess": palette.GUESS, **{key: palette.hue(key) for key in others}}
    colours |= {key: wording.colour_of(trial, key) for key in trial.found}
    rows = pd.DataFrame(
        {
            "name": [f"{name} (in use)" if key == way else name for name, _, key in bars],
            "value": [error * (1 if pool.yes is None else 100) for _, error, _ in bars],
            "colour": [colours[key] for _, _, key in bars],
            "text": [wording.miss(pool, error).replace("percentage ", "") for _, error, _ in bars],
        }
    )
    rows["tip"] = rows["name"] + ": " + rows["text"]
    measure = with_unit(pool.measure.name, pool.unit if pool.yes is None else "points")
    axis = f"Average miss in {measure}: shorter is better"
    domain = 0, 1.18 * rows["value"].max() or 1
    return charts.bars("", rows, axis, "; ".join(rows["tip"]), domain, longest_name=240)
