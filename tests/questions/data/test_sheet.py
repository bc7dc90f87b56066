"""The file's lines as the Data page draws them."""

from contextlib import suppress

import pandas as pd

import samescale as ss
from samescale.questions.data.sheet import after_pointing, excerpt
from samescale.reading.layout.body import open_file

ROWS = "".join(f'"p\n{n}",{n}.5,{n % 7}\n' for n in range(200))
DATA = f"Staff\nname,height,mass\n{ROWS}World,3.5,2\n\nVisits\nday,n\n2025-01-01,4\n2025-01-02,9\n".encode()


def lines(overrides, around=None):
    found = excerpt(open_file(DATA, overrides), ss.read_table(DATA, **overrides), around)
    return {line.number: line for line in found.lines}


def test_each_line_says_what_was_made_of_it():
    shown = lines({}, around=202)
    assert [shown[number].kind for number in (1, 2, 3, 403, 407)] == ["aside", "header", "data", "doubt", "other"]
    assert shown[201].cells == ["p 99", "99.5", "1"] and 100 not in shown


def test_every_action_on_offer_gives_a_reading_or_a_refusal_that_names_its_cause():
    reading = ss.read_table(DATA).reading
    outcomes = {}
    for number in (2, 5, 403, 407):
        for action in lines({})[number].actions:
            with suppress(ss.InputError):
                if action != "drop like":
                    outcomes[number, action] = len(
                        ss.read_table(DATA, **after_pointing({}, reading, action, number)).frame
                    )
    assert outcomes == {
        (2, "no header"): 202,
        (5, "header"): 199,
        (5, "last"): 2,
        (5, "drop"): 200,
        (403, "drop"): 200,
        (403, "keep"): 201,
        (403, "last"): 201,
        (407, "table"): 2,
        (407, "header"): 1,
        (407, "last"): 202,
        (5, "join"): 198,
        (407, "stack"): 201,
    }


def test_a_choice_replaces_those_that_it_contradicts():
    chosen = {"keep_rows": [9], "drop_rows": [5], "last_row": 11, "decimal": ","}
    assert after_pointing(chosen, None, "last", 5) == {"last_row": 5, "decimal": ","}
    assert after_pointing(chosen, None, "header", 13) == {"header_row": 13, "drop_rows": [5], "decimal": ","}


def test_a_refused_file_and_a_parquet_file_have_lines_too():
    assert excerpt(open_file(b"a,b\n1,2,5\n", {}), None).lines[1].cells == ["1", "2", "5"]
    data = pd.DataFrame({"x": [5, 6]}).to_parquet()
    assert [line.cells for line in excerpt(open_file(data, {}), ss.read_table(data)).lines] == [["x"], ["5"], ["6"]]
