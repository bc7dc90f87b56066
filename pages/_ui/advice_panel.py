"""The advice for each column on the Scalers page, and the analyst's own choice."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pages._ui import cache, draw, editors, state
from pages._ui.panel import Panel
from samescale.analyses.advice import advise_all
from samescale.analyses.dataset import Dataset
from samescale.analyses.scalers import PER_COLUMN
from samescale.present import advice as present
from samescale.present import methods
from samescale.scaling.methods import LOG_STEPS, MAIN_METHODS
from samescale.scaling.treatment import after_log

_METHODS = ["none", *methods.offered("one column")]
_CHOICES = {
    present.choice_label(after_log(log, name)): after_log(log, name) for log in ("", *LOG_STEPS) for name in _METHODS
}


def _choose(choices: dict[str, str]) -> None:
    state.put("per_column", {**state.get("per_column", {}), **choices})
    state.put("scaler", PER_COLUMN)
    state.put("scalers.methods", list(dict.fromkeys([*state.get("scalers.methods", MAIN_METHODS), PER_COLUMN])))


def show(frame: Panel, dataset: Dataset) -> None:
    advice, mine = cache.run(advise_all, dataset), state.study().my_choices()
    advised = {name: entry.treatment for name, entry in advice.items()}
    rows = [(name, present.choice_label(mine[name]), present.reason(advice[name])) for name in present.in_order(advice)]
    columns = st.column_config
    config = {
        "My choice": columns.SelectboxColumn(options=list(_CHOICES), required=True, width=200),
        "Advice": columns.TextColumn(width=720),
    }
    with frame.top:
        with st.container(horizontal=True, vertical_alignment="center"):
            in_use = state.get("scaler", "") == PER_COLUMN
            adopted = in_use and all(mine[name] == treatment for name, treatment in advised.items())
            st.button(
                "Use this advice", type="primary", key="adopt", on_click=_choose, args=(advised,), disabled=adopted
            )
            status = (
                "The other pages are using your choice per column."
                if in_use
                else "It then becomes the other pages' scaler."
            )
            draw.fine_print(f"{status} Double-click a choice to change it.")
        editable = {"My choice": lambda name, label: _choose({name: _CHOICES.get(label, mine[name])})}
        editors.edit_table(
            "per_column", pd.DataFrame(rows, columns=["Column", "My choice", "Advice"]), editable, config, 12
        )
    frame.show(replace(cache.run(present.section, advice), lead=()))
