"""Leaks in the table itself are named, and innocent tables are left alone."""

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.briefing.all_findings import all_findings
from samescale.preparing.plan import Split
from samescale.preparing.rows.duplicates import count_duplicates
from samescale.preparing.rows.splits import single_split
from samescale.preparing.steps.documents import step_document
from samescale.questions.coefficients.view import CoefficientsView
from samescale.questions.leakage.suspects import find_giveaways
from samescale.questions.leakage.view import AuditView
from samescale.reading.columns.roles import guess_roles
from tests.assertions import assert_states, codes, note, numbers
from tests.support import dataset, leak_free_table, study, subscribers


def customers(rows=1_500, leavers=400, seed=0):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.normal(size=(rows, 4)), columns=list("abcd"))
    return frame.assign(churn=np.where(draw.permutation(rows) < leavers, "Yes", "No"))


def audited(frame, **settings):
    view = AuditView(study(frame, **settings))
    return view.section(view.result())


@pytest.mark.parametrize(
    ("usual", "other"), [("Open", "Closed"), (0, np.linspace(5, 70, 360))], ids=["level", "amount"]
)
def test_a_value_that_only_one_class_has_need_not_cover_it_all(usual, other):
    frame = customers().assign(sign=usual).astype({"sign": object})
    frame.loc[frame.index[frame["churn"] == "Yes"][:360], "sign"] = other
    section = audited(frame)
    assert section.verdict.change == "yes" and section.headline.startswith(
        "sign gives churn away. Without it, the logistic"
    )
    assert_states(note(section, "giveaway"), 360, 400, 1_100)


@pytest.mark.parametrize(
    "values",
    [pd.date_range("2020-01-01", periods=1_500), range(5_000, 6_500), [f"C{number}" for number in range(1_500)]],
    ids=["date", "number", "code"],
)
def test_a_date_or_a_case_number_that_separates_the_classes(values):
    frame = customers().sort_values("churn").assign(**{"Case id": values}).sample(frac=1, random_state=0)
    assert list(ss.measure_leakage(frame, "churn").giveaways) == ["Case id"]
    assert not ss.measure_leakage(frame.assign(**{"Case id": values}), "churn").giveaways


def test_a_giveaway_of_130_rows_in_60000_at_every_seed():
    frame = customers(60_000, 130).assign(recovered=lambda rows: (5 + rows.index % 66) * (rows["churn"] == "Yes"))
    assert all(
        list(find_giveaways(dataset(frame, target="churn", seed=seed)).scores) == ["recovered"] for seed in range(10)
    )


def test_a_giveaway_and_repeated_rows_are_both_on_the_card_and_the_score_is_without_either():
    frame = customers(300, 120).assign(refund=lambda rows: (20 + rows["a"]) * (rows["churn"] == "Yes"))
    slide = all_findings()["audit"].work_out(study(pd.concat([frame] * 3)))
    assert "refund gives churn away" in slide.verdict.evidence and "600 repeated rows" in slide.verdict.evidence
    assert slide.exhibits[0].table["value"][0] < 0.6 and not slide.says_nothing


def sales():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"first": draw.uniform(50, 90, 500).round(2), "second": draw.integers(1, 40, 500)})
    return frame.assign(a=draw.normal(size=500), b=draw.lognormal(size=500))


@pytest.mark.parametrize("formula", ["first * second", "first * second * 1.2", "first - second"])
def test_a_pair_that_makes_the_target_is_named_and_is_no_default(formula):
    frame = sales().eval(f"y = {formula}").round({"y": 2})
    section = audited(frame, target="y")
    assert section.verdict.change == "yes" and section.headline.startswith("first and second give y away.")
    assert study(frame, target="y").plan().features == ("a", "b")


def test_a_product_of_the_target_is_no_default():
    assert study(sales().eval("revenue = first * second"), target="first").plan().features == ("second", "a", "b")


def test_of_a_rate_and_what_it_is_per_only_the_rate_is_left_out():
    frame = sales().assign(events=lambda rows: (rows["second"] * (3 + rows["b"])).round()).drop(columns=["first", "b"])
    frame["Events per visit"] = (frame["events"] / frame["second"]).round(3)
    assert study(frame, target="events").plan().features == ("second", "a")


def test_a_column_that_is_left_out_stays_out_in_another_unit():
    step = step_document(ss.Calculate("cents", "unit", ["first"], factor=100))
    assert study(sales().eval("y = first - second"), target="y", steps=[step]).plan().features == ("a", "b")


def test_two_columns_that_settle_a_class_are_asked_about():
    section = audited(
        sales().assign(up=lambda rows: np.where(rows["first"] > 50 + rows["second"], "Yes", "No")), target="up"
    )
    assert section.verdict.change == "unclear" and note(section, "known-beforehand").message.startswith(
        "“first” and “second” "
    )


def test_a_value_that_a_few_of_one_class_have_and_nobody_else_is_asked_about():
    frame = customers().assign(call=lambda rows: ((rows["churn"] == "Yes") & (rows.index < 150)) * 1)
    section = audited(frame)
    assert section.verdict.change == "unclear" and note(section, "known-beforehand").column == "call"


def test_a_telling_blank_is_asked_about():
    frame, draw = customers(), np.random.default_rng(1)
    frame["ratio"] = pd.Series(draw.random(1_500)).mask(
        draw.random(1_500) < np.where(frame["churn"] == "Yes", 0.6, 0.1)
    )
    rates = (frame["churn"] == "Yes").groupby(frame["ratio"].isna()).mean()
    assert numbers(note(audited(frame), "blank-beforehand").message) == [
        round(100 * rates[own]) for own in (True, False)
    ]


@pytest.mark.parametrize(("columns", "decimals"), [(3, 6), (8, 3), (20, 3)])
def test_a_class_that_was_padded_is_named(columns, decimals):
    draw = np.random.default_rng(0)
    common, rare = draw.normal(size=(400, columns)), draw.normal(size=(40, columns))
    nearest = np.argsort(((rare[:, None] - rare) ** 2).sum(axis=2))[:, 1:6]
    first = draw.integers(0, 40, 360)
    made = rare[first] + draw.random((360, 1)) * (rare[nearest[first, draw.integers(0, 5, 360)]] - rare[first])
    frame = (
        pd.DataFrame(np.vstack([common, rare, made]).round(decimals))
        .add_prefix("x")
        .assign(y=["No"] * 400 + ["Yes"] * 400)
    )
    section = audited(frame, target="y")
    assert section.verdict.change == "yes" and "is Yes look padded" in note(section, "padded").message
    assert (
        CoefficientsView(study(frame, target="y")).in_real_units().headline.endswith("No figure here can be trusted.")
    )
    assert "padded" not in codes(ss.measure_leakage(frame[:440], "y"))


def test_look_alikes_with_their_own_numbers_are_no_repeats_unless_there_are_too_many():
    def repeats(frame, name="Customer id"):
        frame = frame.assign(**{name: np.arange(len(frame))})
        return count_duplicates(frame, guess_roles(frame))

    draw = np.random.default_rng(0)
    fee = np.where(np.arange(2_000) < 150, draw.choice([19.9, 20.1, 20.4], 2_000), draw.uniform(20, 110, 2_000))
    newcomers = pd.DataFrame(
        {"fee": fee, "total": 2 * fee, "tax": fee / 5, **{name: draw.choice(["p", "q"], 2_000) for name in "uvwxyz"}}
    )
    one_twice = pd.concat([customers(), customers()[:1]])
    assert newcomers.duplicated().sum() > 20 and repeats(newcomers) == repeats(one_twice) == 0
    assert (repeats(one_twice, "Unnamed: 0"), repeats(pd.concat([customers(), customers()[:200]]))) == (1, 200)


def test_an_identifier_that_is_unique_once_repeats_are_dropped_cannot_leak():
    frame = pd.concat([customers(200, 80).assign(**{"Customer id": range(200)})] * 3)
    table = ss.measure_leakage(frame, "churn", leaks=["target-encoding", "group"], drop_duplicates=True).table
    assert table["verdict"].str.startswith("not applicable").all()


def test_a_group_is_on_one_side_however_it_is_spelt():
    clinics = np.arange(300) % 30
    frame = leak_free_table(0).assign(
        clinic=[f"{('Clinic ', 'CLINIC ', 'clinic')[n // 100]}{c}" for n, c in enumerate(clinics)]
    )
    split = Split("group", "clinic")
    train, test = single_split(dataset(frame, target="y", split=split), split, 0)
    assert not set(clinics[train]) & set(clinics[test])


def test_the_audit_tests_the_pages_equation_first_and_names_each_model():
    asking = study(subscribers())
    view = AuditView(asking)
    first, last = view.result().models
    assert first.table.loc["scaler", ["honest", "gap"]].tolist() == [CoefficientsView(asking).checked().score, 0]
    assert (first.scoring.metric, last.setup.model) == ("AUC", "knn")
    assert view.section(view.result()).headline.endswith("none shows for the logistic equation or k-NN.")


@pytest.mark.slow
def test_choosing_the_equations_columns_on_all_rows_flatters_it():
    frame = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(100, 190)))
        .add_prefix("x")
        .assign(y=np.tile(["Yes", "No"], 50))
    )
    selection = AuditView(study(frame, target="y")).result().models[0].table.loc["selection"]
    assert selection["honest"] < 0.62 and selection["gap"] > 0.15


@pytest.mark.parametrize("seed", range(6))
def test_early_rows_without_the_rare_class_do_not_stop_the_audit(seed):
    frame = customers(60, 6, seed).assign(Day=pd.date_range("2025-01-01", periods=60))
    assert len(AuditView(study(frame, target="churn")).result().models) == 2
