"""Check what was said by its codes, numbers and names. Only tests/wording pins a sentence."""

import json
import re
from contextlib import contextmanager

import pytest

import samescale as ss
from samescale.display.section import Section
from samescale.notes import InputError
from samescale.recipe.format import to_json


def codes(result):
    return {note.code for note in notes_of(result)}


def note(result, code):
    """The result's first note with this code."""
    return next(note for note in notes_of(result) if note.code == code)


def numbers(text):
    """The numbers in a sentence, in order, so that a test can check them and leave its wording free."""
    found = re.findall(r"(?<![\w.])[−-]?\d+(?:,\d{3})*(?:\.\d+)?", text.replace("$", ""))
    return [float(number.replace(",", "").replace("−", "-")) for number in found]


def refusal(work, *arguments, **options):
    """The code of the error that the work must raise."""
    with pytest.raises(InputError) as raised:
        work(*arguments, **options)
    return raised.value.note.code


@contextmanager
def refused(code, *facts):
    """The block must raise this error, and state these names and numbers in it."""
    with pytest.raises(InputError) as raised:
        yield
    assert raised.value.note.code == code
    assert_states(raised.value.note, *facts)


def assert_states(said, *facts):
    """A note or sentence has each of these numbers, and each of these names from the user's data."""
    for fact in facts:
        assert fact in (str(said) if isinstance(fact, str) else numbers(str(said)))


def messages(result):
    return " ".join(str(note) for note in result.notes)


def notes_of(result):
    return result.caveats if isinstance(result, Section) else result.notes


def assert_recipe_kept_whole(fixture):
    """Once opened and saved again, it has all that the earlier format held, though a column's rule has moved."""
    old = json.loads(fixture.read_bytes())
    recipe = ss.Recipe.load(fixture)
    new = json.loads(to_json(recipe.contents))
    assert ss.Recipe.load(json.dumps(new).encode()) == recipe
    rules = {column["name"]: column.pop("reading") for column in old["columns"]}
    assert [column.pop("unit") for column in new["columns"]] == [rule["unit"] for rule in rules.values()]
    for column in new["columns"]:
        del column["reference"]["moments"]
    for name, rule in old.pop("inputs", rules).items():
        assert rule.items() <= new["inputs"][name].items()
    assert old.pop("blank_as_zero", []) == [name for name, rule in new["inputs"].items() if rule["blank_is_zero"]]
    for part in ("reading", "fitted_on"):
        assert {key: own for key, own in old.pop(part).items() if key != "quirks"}.items() <= new[part].items()
    assert (old | {"version": new["version"]}).items() <= new.items()
