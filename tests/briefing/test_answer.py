"""The verdict for a table must be able to say no."""

import json

import numpy as np
import pandas as pd
import pytest

from samescale.briefing.answer import Checks, answer_for
from samescale.cli import main
from tests.support import study


def like_spreads(seed):
    """Of every size and shape: bell-shaped, flat, or in three clumps."""
    draw = np.random.default_rng(seed)
    rows, columns = draw.choice([60, 200, 600]), draw.choice([3, 5, 12])
    shapes = [
        draw.normal(50, 10, (rows, columns)),
        draw.uniform(0, 100, (rows, columns)),
        draw.normal(size=(rows, columns)) + 3 * np.eye(3)[draw.integers(0, 3, rows)][:, np.arange(columns) % 3],
    ]
    return pd.DataFrame(shapes[seed % 3].round(3)).add_prefix("mark ").assign(name=[f"n{row}" for row in range(rows)])


def verdicts(frame, target=""):
    chosen = study(frame, target=target)
    found = Checks(chosen).every_one()
    return answer_for(found, chosen), {card.decision.question: card for card in found}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(9))
def test_like_spreads_give_no_and_one_column_in_thousands_gives_yes(seed):
    frame = like_spreads(seed)
    answer, found = verdicts(frame)
    assert answer.change in ("no", "barely") and "yes" not in {card.change for card in found.values()}
    answer, found = verdicts(frame.assign(**{"mark 1": frame["mark 1"] * 1_000}))
    assert (answer.change, found["neighbours"].change, found["rankings"].change) == ("yes",) * 3
    assert "mark 1" in found["neighbours"].brief.title


def test_with_a_target_every_card_runs_and_only_prediction_follows_the_units():
    frame = like_spreads(3).iloc[:200]
    frame = frame.assign(y=frame["mark 0"] + np.random.default_rng(0).normal(0, 3, len(frame)))
    answer, found = verdicts(frame, "y")
    assert answer.change in ("no", "barely") and all(card.brief for card in found.values())
    found = verdicts(frame.assign(**{"mark 1": frame["mark 1"] * 1_000}), "y")[1]
    assert [found[name].change for name in ("models", "coefficients", "leakage")] == ["yes", "no", "no"]


def test_the_command_says_which_checks_could_not_run(tmp_path, capsys):
    like_spreads(0).drop(columns="name").to_csv(file := tmp_path / "marks.csv", index=False)
    assert main(["answer", str(file), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["verdict"] in ("no", "barely")
    assert [check["question"] for check in printed["checks"] if check["ran"]] == ["neighbours", "segments"]
    assert all(check["verdict"] == "unclear" and check["sentence"] for check in printed["checks"] if not check["ran"])
    assert main(["answer", str(file)]) == 0 and capsys.readouterr().out.startswith(printed["sentence"])
