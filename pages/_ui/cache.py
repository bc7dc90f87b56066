"""The one place that keeps a visitor's work.

Streamlit's own caches hash only a sample of a large frame, so one changed cell could give a stale result.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import streamlit as st

from samescale.study.memo import Memo

P = ParamSpec("P")
T = TypeVar("T")

# A sample is the same for everyone, so a visitor need not wait for what an earlier one was shown.
SAMPLE_RESULTS = Memo(most_results=2_000)


@st.cache_resource(scope="session", show_spinner=False)
def memo() -> Memo:
    return Memo()


def run(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call `work`, or give what this session got from the same call."""
    return memo()(work, *args, **kwargs)


def first_time(*inputs: object) -> bool:
    """True once for each set of inputs, for as long as results from them are remembered."""
    seen: list[bool] = memo().once(list, "first time", *inputs)
    seen.append(True)
    return len(seen) == 1
