"""A ranking's scorecard in a recipe, as JSON."""

from collections.abc import Mapping
from typing import Any

from samescale.notes import InputError, quoted
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.scorecard import Criterion, Scorecard
from samescale.scaling.treatment import Treatment


def scorecard_document(card: Scorecard) -> dict[str, Any]:
    criteria = [
        {
            "name": own.name,
            "scaler": own.ruler.treatment.name,
            "range": own.ruler.treatment.ends,
            "centre": own.ruler.centre,
            "spread": own.ruler.spread,
            **{key: getattr(own, key) for key in ("weight", "fill", "lower_is_better", "goalposts", "pillar")},
        }
        for own in card.criteria
    ]
    return {"geometric": card.geometric, "criteria": criteria}


def scorecard_from(document: Mapping[str, Any]) -> Scorecard:
    criteria = []
    for entry in document["criteria"]:
        treatment = Treatment(entry["scaler"], feature_range=tuple(entry["range"]))
        if not treatment.method.linear:
            raise InputError.of("damaged-recipe", "a scaler of its score is not linear")
        ruler = ColumnRuler(entry["name"], treatment, entry["centre"], entry["spread"])
        goalposts = entry["goalposts"] and tuple(entry["goalposts"])
        criteria.append(
            Criterion(ruler, entry["weight"], entry["fill"], entry["lower_is_better"], goalposts, entry["pillar"])
        )
    return Scorecard(tuple(criteria), document["geometric"])


def storable(card: Scorecard) -> Scorecard:
    """Just as it will be read back."""
    if reshaped := [own.name for own in card.criteria if not own.ruler.treatment.method.linear]:
        message = f"A recipe cannot hold the ranking's scaler for {quoted(*reshaped)}."
        raise InputError.of("wrong-scaler", message, "Rank by min-max, standard or robust, or leave the score out.")
    return scorecard_from(scorecard_document(card))
