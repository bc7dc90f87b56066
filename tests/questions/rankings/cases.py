"""Rankings that use every part of a scorecard."""

import numpy as np

from tests.support import sample, study

POSTS = {"Savings": (2e4, 3e5), "On time": (60, 100), "Lead time": (0, 40), "Audit score": (1, 5)}


def suppliers():
    frame = sample("suppliers").drop(columns="Defects per million")
    frame.loc[[2, 3], "On time"], frame.loc[3, "Savings"] = np.nan, np.nan
    frame.loc[5, "Supplier"] = "=1+1"
    return frame


def rankings(frame):
    directions = dict.fromkeys(POSTS, "up") | {"Lead time": "down"}
    shared = {
        "features": list(POSTS),
        "target": "",
        "rankings__directions": directions,
        "rankings__weights": {"On time": 1.5},
    }
    low, high = ({name: float(ends[side]) for name, ends in POSTS.items()} for side in (0, 1))
    return {
        "robust": study(frame, **shared, rankings__scaler="robust", rankings__logs={"Savings": "log"}),
        "range": study(frame, **shared, range__low=1.0, range__high=10.0, rankings__combine="geometric"),
        "goalposts": study(
            frame,
            **shared,
            rankings__low=low,
            rankings__high=high,
            rankings__logs={"Savings": "log"},
            rankings__pillars={"On time": "A", "Lead time": "A"},
            rankings__combine="geometric",
        ),
    }
