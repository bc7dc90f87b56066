"""Hand a view to someone else: by link for a sample, and by project or settings file for an upload."""

from dataclasses import replace

import streamlit as st

from pages._ui import downloads, draw, opening, state, widgets
from samescale.catalogue import SETTINGS
from samescale.notes import InputError
from samescale.study import links, project, settings_file
from samescale.study.source import Upload
from samescale.study.study import Study


def update_link() -> None:
    """Nothing goes into the address while an upload is open."""
    query = links.to_query(state.own_study(), SETTINGS, typed_numbers=not state.had_upload())
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def _load(file: Upload) -> None:
    # A file that was refused may be waiting for the saved way of reading it.
    refusal = state.refused()
    source = state.source()
    upload = refusal[0] if refusal else source.upload
    try:
        saved = settings_file.from_json(file.data)
        if upload and (refusal or upload.overrides != saved.reading_for(upload.data)):
            source = replace(upload, overrides=saved.reading_for(upload.data)).read()
        settings, notes = saved.applied_to(source, SETTINGS)
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)
        return
    same_file = source.original.data is state.source().original.data
    state.open_study(Study(source, settings, files=state.own_study().files if same_file else {}))
    state.report("The settings are loaded.", *notes)


def menu() -> None:
    study = state.own_study()
    with st.popover("Save or share", type="tertiary", icon=":material/share:"), st.container(width=380):
        if study.source.sample:
            st.markdown("**Copy the address from your browser.** It reopens this page with these settings.")
        st.markdown("**A project** is one file with the table and every setting. Upload it to carry on.")
        opening.save_project("download-project", type="primary", width="stretch")
        draw.notes(project.size_notes(study))
        st.markdown("**The settings alone** name the table's columns, and hold none of its rows.")
        downloads.offer(
            "Download the settings", lambda: settings_file.to_json(study, SETTINGS), "settings.json", width="stretch"
        )
        widgets.upload("Load settings, after opening their table", "upload-settings", _load, max_upload_size=5)
