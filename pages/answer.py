"""Do the units of my columns change my answer?"""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from pages._ui import controls, downloads, draw, menu, shell, state
from pages._ui.evidence import open_evidence
from pages._ui.panel import NEEDS_TARGET
from pages._ui.panels import advice_panel
from pages._ui.table import opening
from samescale.briefing import answer, what_to_do
from samescale.briefing.answer import Answer, Card
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.summary import MEANING
from samescale.display.html import small_bars_html, text_html
from samescale.notes import InputError, Note
from samescale.questions.shape.view import ShapeView
from samescale.recipe.format import to_json
from samescale.recipe.page.sections import fitted_on
from samescale.recipe.page.view import RecipeView

_ACROSS = 3


def show_card(card: Card, *, asks: bool) -> None:
    """The first card that lacks a target `asks` for one."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        draw.styled(card.decision.label, "label")
        with st.container(width="content"):
            draw.styled(card.answer, f"chip {card.change if card.brief else 'unchecked'}")
    st.text(card.sentence)
    if (picture := card.picture) and picture.office_chart:
        bars = small_bars_html(picture.table, shares=picture.office_chart.percent)
        st.html(text_html(picture.title, "fine") + bars)
    if asks:
        controls.target("-answer")
    elif not state.presenting() and (card.brief or (card.needs and card.needs.code not in NEEDS_TARGET)):
        label = f"See it on {menu.PAGES[card.decision.question].title}"
        if st.button(label, key=f"see-{card.decision.question}", type="tertiary", icon=":material/arrow_forward:"):
            open_evidence(card.decision)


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
        downloads.offer("Slides", lambda: WRITERS[".pptx"](compose(state.study())), deck, type="primary")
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
        draw.fine_print(MEANING)
        if not state.presenting():
            for offer in ShapeView(study).offers_for_the_features()[:1]:
                with st.container(horizontal=True, vertical_alignment="center", key="offer-0"):
                    draw.styled(offer.reason, "note")
                    st.page_link(menu.PAGES["shape"].page(), label="See what to do on Shape", icon=":material/tune:")
        advice = st.container(gap="xxsmall", key="what-to-do")
        files = st.container()
    if not state.presenting():
        with side:
            opening.choose_table()
            draw.fine_print(study.source.credit)
    slots = []
    for place, (_, decision) in enumerate(answer.decisions()):
        if not place % _ACROSS:
            row = st.columns(_ACROSS, border=True, gap="small")
        slots.append(row[place % _ACROSS].empty())
        with slots[-1].container(gap="xsmall"):
            draw.styled(decision.label, "label")
            draw.fine_print("Working it out…")
    cards: list[Card] = []
    for slot, card in zip(slots, answer.cards(study), strict=True):
        lacking = [own for own in (*cards, card) if own.needs and own.needs.code in NEEDS_TARGET]
        with slot.container(gap="xsmall", key=f"card-{card.decision.question}"):
            show_card(card, asks=lacking == [card])
        cards.append(card)
        if (so_far := answer.answer_for(cards, study)).change == "yes":  # which no later card can alter
            verdict.text(so_far.sentence)
    overall = answer.answer_for(cards, study)
    verdict.text(overall.sentence)
    with advice:
        show_advice(overall, cards)
    if not state.presenting():
        with files:
            show_downloads()


shell.page(render)
