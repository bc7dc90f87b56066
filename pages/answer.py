"""Do the units of my columns change my answer?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from pages._ui import controls, downloads, draw, menu, shell, state
from pages._ui.panels import advice_panel
from pages._ui.session.internals import Container
from pages._ui.table import opening
from samescale.briefing import what_to_do
from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import Answer, Card, Checks, attempt
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.jobs import JOBS, Job, JobCard, by_fit, job_card, quickest_first
from samescale.display.brief import Brief
from samescale.display.html import small_bars_html
from samescale.display.section import Change
from samescale.notes import InputError, Note
from samescale.questions.neighbours.settings import MEASURE
from samescale.questions.shape.view import ShapeView
from samescale.recipe.format import to_json
from samescale.recipe.page.sections import fitted_on
from samescale.recipe.page.view import RecipeView
from samescale.study.settings import JOB

_ACROSS = 3
_COLOURS: dict[Change, Any] = {"yes": "orange", "unclear": "gray", "barely": "green", "no": "green"}
_MEANING = "Scaling puts columns on an equal footing, so that big numbers do not drown out small ones."


def start(job: Job) -> None:
    """Lead to the job's page, with its deck as the default."""
    opens_with = job.opens_with if job.name != "peers" or state.study()[MEASURE] else {}
    state.put_all({**JOB.set_to(job.name), **opens_with})
    menu.go_to(job.page)


def show_card(card: JobCard, *, first: bool) -> None:
    job, check = card.job, card.check
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        draw.styled(job.label, "label")
        st.badge(check.answer, color=_COLOURS[check.change])
    st.text(card.result)
    draw.fine_print(card.changed)
    if (picture := check.picture) and picture.office_chart:
        st.html(small_bars_html(picture.table, shares=picture.office_chart.percent))
    if card.warning:
        draw.styled(card.warning, "note warning")
    if not state.presenting():
        label = f"Go to {menu.PAGES[job.page].title}"
        if st.button(
            label, f"job-{job.name}", type="primary" if first else "secondary", icon=":material/arrow_forward:"
        ):
            start(job)


def show_lacking(lacking: Mapping[str, str]) -> None:
    """A line for each job that does not suit the table as it stands."""
    for name, reason in lacking.items():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"lacking-{name}"):
            if st.button(JOBS[name].label, f"job-{name}", type="tertiary", icon=":material/arrow_forward:"):
                start(JOBS[name])
            draw.fine_print(reason)
    if state.study().target() is None:
        with st.container(width=380):
            controls.target("-answer")


def show_jobs(checks: Checks, verdict: Container) -> None:
    """Each card is drawn when it is ready, and the verdict as soon as it is final."""
    suited, lacking = by_fit(checks.study)
    across = 2 if len(suited) in (2, 4) else _ACROSS
    slots = {}
    for place, job in enumerate(suited):
        if not place % across:
            row = st.columns(across, gap="small")
        slots[job.name] = row[place % across].empty()
        with slots[job.name].container(gap="xsmall", border=True):
            draw.styled(job.label, "label")
            st.skeleton(height=120)
    for job in quickest_first(suited):
        if job.name == "scaling":
            verdict.text(checks.answer().sentence)  # it seldom has to wait for the models
        card = job_card(job, checks)
        with slots[job.name].container(gap="xsmall", key=f"card-{job.name}", border=True, height="stretch"):
            if isinstance(card, Note):
                draw.styled(job.label, "label")
                draw.fine_print(str(card))
            else:
                show_card(card, first=job is suited[0])
    if not state.presenting():
        with st.container(gap=None):
            show_lacking(lacking)


def show_advice(overall: Answer, cards: Sequence[Card]) -> None:
    study = state.study()
    lines = what_to_do.recommendation(study, overall, [card.brief for card in cards if card.brief])
    if lines:
        draw.styled("What to do", "label")
    for line in lines:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text(line)
            if line == what_to_do.long_tails(study) and not state.presenting():
                st.button("Use the advice for each column", key="adopt", on_click=advice_panel.adopt, type="tertiary")


def show_scaling(view: RecipeView) -> list[Note]:
    """Always this table's, whichever recipe the Recipe page has open. It gives what must be said before either."""
    contents, _ = view.fitted()
    downloads.table("Scaled table", view.scaled_table, "scaled.csv", "download-scaled")
    downloads.offer("Recipe", lambda: to_json(contents), "recipe.json", help="The scaling, to use on new data.")
    notes = [note for note in view.disclosures() if note.severity != "info"]
    if contents.origin.split:
        notes.append(Note("training-rows", f"The table and the recipe are both fitted on {fitted_on(contents)}."))
    return notes


def show_downloads() -> None:
    study = state.study()
    try:
        study.dataset()
    except InputError:  # the cards say why there is nothing to scale
        return
    view = RecipeView(study)
    notes: list[Note] = []
    with st.container(horizontal=True, vertical_alignment="center"):
        deck = "briefing.pptx"
        downloads.offer("Slides", lambda: WRITERS[".pptx"](compose(state.study())), deck)
        try:
            if study.dataset().quantities:
                notes = show_scaling(view)
        except InputError as error:
            notes = [replace(error.note, severity="warning")]
        data = menu.PAGES["data"].page()
        st.page_link(data, label="Give the rows and columns plainer names", icon=":material/edit:")
    draw.notes(notes)


def render() -> None:
    study = state.study()
    main, side = st.columns((5, 2), gap="large")
    with main:
        st.title(f"Samescale: {__doc__[0].lower()}{__doc__[1:]}", anchor=False)
        verdict = st.container(key="headline-answer").empty()
        verdict.text("Working it out…")
        why = attempt(all_findings()["spreads"], study)
        draw.fine_print(f"{why.headline} {_MEANING}" if isinstance(why, Brief) else _MEANING)
        draw.fine_print(study.source.credit)
        if not state.presenting():
            for offer in ShapeView(study).offers_for_the_features()[:1]:
                with st.container(horizontal=True, vertical_alignment="center", key="offer-0"):
                    draw.styled(offer.reason, "note")
                    st.page_link(menu.PAGES["shape"].page(), label="See what to do on Shape", icon=":material/tune:")
    if not state.presenting():
        with side:
            opening.choose_table()
    checks = Checks(study)
    show_jobs(checks, verdict)
    overall = checks.answer()
    verdict.text(overall.sentence)
    with st.container(gap="xxsmall", key="what-to-do"):
        show_advice(overall, checks.every_one())
    if not state.presenting():
        show_downloads()


shell.page(render)
