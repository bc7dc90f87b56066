"""Hand a view to someone else: by link for a sample, and by project or settings file for an upload."""

import streamlit as st

from pages._ui import cache, downloads, draw, state, widgets
from pages._ui.table import opening
from samescale.keeping import links, project, settings_file


def _link() -> links.Link:
    study, typed_numbers = state.own_study(), not state.had_upload()
    parts = study.source, study.settings, study.snapshot, study.files, typed_numbers
    return cache.memo().once(lambda: links.link_to(study, typed_numbers=typed_numbers), "link", *parts)


def update_link() -> None:
    """Nothing goes into the address while an upload is open."""
    if (query := _link().query) != st.query_params.to_dict():
        st.query_params.from_dict(query)


def warn_if_the_link_falls_short() -> None:
    if state.source().sample and not _link().whole and not state.presenting():
        with st.container(horizontal=True, vertical_alignment="center", key="offer-project"):
            draw.styled(
                "The address cannot hold all of this work. To keep it or share it, save a project.", "note warning"
            )
            opening.save_project("download-project-instead", type="tertiary")


def menu() -> None:
    study = state.own_study()
    with st.popover("Save or share", type="tertiary", icon=":material/share:"), st.container(width=380):
        if _link().whole:
            st.markdown("**Copy the address from your browser.** It reopens this page with these settings.")
        st.markdown("**A project** is one file with the table and every setting. Upload it to carry on.")
        opening.save_project("download-project", type="primary", width="stretch")
        draw.notes(project.size_notes(study))
        named = settings_file.disclosures(state.study())
        st.markdown(
            "**The settings alone** name the table's columns" + ("." if named else ", and hold none of its rows.")
        )
        draw.notes(named)
        downloads.offer(
            "Download the settings",
            lambda: settings_file.to_json(state.study_to_save()),
            "settings.json",
            width="stretch",
        )
        widgets.upload(
            "Load settings, after opening their table", "upload-settings", opening.take_file, max_upload_size=5
        )
