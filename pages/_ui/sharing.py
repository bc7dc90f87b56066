"""Hand a view to someone else: by link for a sample, and by settings file for an upload."""

from dataclasses import replace

import streamlit as st

from pages._ui import draw, opening, state, widgets
from samescale.notes import InputError, Note
from samescale.study import links, settings_file
from samescale.study.source import Upload


def follow_link() -> None:
    query = st.query_params.to_dict()
    wanted = query.pop(links.SAMPLE, None)
    state.begin(source := opening.first_source(wanted))
    if wanted is not None and wanted != source.sample:
        note = Note("stale-link", "The link names a sample that is not offered here.", severity="warning")
        state.report("This link is out of date, so the defaults are shown.", note)
    elif query and source.sample:
        settings, notes = links.from_query(source, query)
        state.restore(settings)
        if notes:
            state.report("Part of this link is out of date or was edited, so defaults stand in.", *notes)


def update_link() -> None:
    """Nothing goes into the address while an upload is open."""
    query = links.to_query(state.study(), typed_numbers=not state.had_upload())
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def _load(file: Upload) -> None:
    # A file that was refused may be waiting for the saved way of reading it.
    refusal, source = state.refused(), state.source()
    upload = refusal[0] if refusal else source.upload
    try:
        saved = settings_file.from_json(file.data)
        if upload and (refusal or upload.overrides != saved.reading):
            source = replace(upload, overrides=saved.reading).read()
        settings, notes = saved.applied_to(source)
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)
        return
    state.open_source(source)
    state.restore(settings)
    state.report("The settings are loaded.", *notes)


def menu() -> None:
    study = state.study()
    with st.popover("Share", type="tertiary", icon=":material/share:"), st.container(width=380):
        if study.source.sample:
            st.markdown("**Copy the address from your browser.** It reopens this page with these settings.")
        else:
            st.markdown("**Send the settings with your file.** They name its columns, and hold none of its rows.")
        draw.offer("Download the settings", lambda: settings_file.to_json(study), "settings.json", width="stretch")
        widgets.upload("Load settings, after opening their table", "upload-settings", _load, max_upload_size=5)
