"""Each job's card and deck."""

import io

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import Checks
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.jobs import JOBS, by_fit, job_card
from samescale.cli import main
from samescale.notes import InputError
from samescale.questions.neighbours.peers.view import PeersView
from tests.assertions import numbers
from tests.support import ROOT, sample, study

pytestmark = pytest.mark.xdist_group("jobs")


def sales(**settings):
    return study(sample("houses"), target="Price", **settings)


def suited(chosen):
    return [job.name for job in by_fit(chosen)[0]]


def test_jobs_that_suit_the_table_come_first_and_rows_are_not_ranked_unasked():
    assert suited(sales()) == ["peers", "effects", "segments", "scaling"]
    assert suited(study(sample("houses"), target="")) == ["segments", "peers"]
    assert (
        suited(sales(features=["Age", "Floor area"], rankings__directions={"Age": "down", "Floor area": "up"}))[0]
        == "ranking"
    )
    assert suited(study(sample("penguins"), target="Sex"))[0] == "effects"


def test_the_answer_states_what_is_at_stake_as_the_peers_page_has_it():
    checks = Checks(sales())
    errors = PeersView(checks.study).trial.errors
    assert numbers(checks.answer().sentence)[:2] == [round(errors[way], -2) for way in ("raw", "scaled")]
    assert numbers(job_card(JOBS["peers"], checks).changed) == numbers(checks.answer().sentence)[:2]


@pytest.mark.parametrize("job", JOBS)
def test_a_deck_has_four_to_six_slides_that_are_all_filled(job):
    briefing = compose(sales(job=job, rankings__directions={"Age": "down"}))
    first, *evidence, last = Presentation(io.BytesIO(WRITERS[".pptx"](briefing))).slides
    assert 2 <= len(evidence) <= 4 and 2 <= len(briefing.summary.figures) <= 3
    assert first.shapes.title.text == briefing.summary.finding and "480 houses" in briefing.source
    for slide in evidence:
        exhibits = [shape for shape in slide.shapes if not shape.has_text_frame]
        assert sum(shape.width.pt * shape.height.pt for shape in exhibits) > 0.35 * 960 * 540
    assert sum(shape.has_table for shape in last.shapes) == 1
    assert not any(line[0] in ",.;:" for page in briefing.findings for line in page.brief.lines)


def test_a_deck_that_finds_no_link_says_what_was_tried():
    noise = pd.DataFrame(np.random.default_rng(3).normal(size=(200, 4)), columns=["a", "b", "c", "y"])
    tried, score = compose(study(noise, target="y", job="effects")).summary.figures
    assert (tried.value, tried.label) == ("3 columns", "tried against y, over 200 rows")
    assert abs(float(score.value.replace("−", "-"))) < 0.15


def test_the_method_is_that_of_the_deck_and_can_be_left_out(tmp_path):
    assert "Segments" not in dict(compose(sales(job="peers")).method)
    arguments = ["report", str(ROOT / "data/houses.csv"), "--job", "segments", "-o", str(tmp_path / "deck.pptx")]
    counts = []
    for more in ([], ["--no-method"]):
        assert main([*arguments, *more]) == 0
        counts.append(len(Presentation(tmp_path / "deck.pptx").slides))
    assert counts[0] == counts[1] + 1


def test_a_row_has_a_slide_only_once_it_is_chosen():
    def topics(**settings):
        return [page.topic for page in compose(sales(job="peers", **settings)).findings]

    assert set(topics(neighbours__row=5)) - set(topics()) == {"One row against its peers"}


def test_no_amount_is_adjusted_to_below_nothing():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"size": draw.uniform(50, 150, 200), "repairs": draw.uniform(0, 10, 200)})
    frame["price"] = 100 + frame["size"] - 8 * frame["repairs"] + draw.normal(size=200)
    frame.loc[0, "repairs"] = 60
    assert PeersView(study(frame, target="price", neighbours__ruler="adjusted")).all_rows.expected.min() > 0


def test_the_largest_gaps_are_on_both_sides_and_no_count_has_a_range_below_zero():
    frame = sample("houses").assign(Visits=lambda rows: np.random.default_rng(0).poisson(rows["Bedrooms"] / 4))
    (gaps,) = all_findings()["gaps"].work_out(sales()).exhibits
    assert sorted(row[-1].split()[-1] for row in gaps.rows) == ["above"] * 4 + ["below"] * 4
    assert PeersView(study(frame, target="Visits")).all_rows.low.min() == 0


def test_four_rows_give_no_verdict_and_a_ranking_deck_needs_its_rows():
    assert Checks(study(sample("houses")[:4], target="")).answer().change == "unclear"
    with pytest.raises(InputError):
        compose(sales(job="ranking", briefing__rows=False))
