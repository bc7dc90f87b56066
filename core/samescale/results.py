"""A public result is a narrow view of an internal one, whose further fields are free to change."""

from dataclasses import fields, is_dataclass
from typing import TypeVar

T = TypeVar("T")


def narrowed(result: object, public: type[T]) -> T:
    """A copy with only the fields of the dataclass `public`."""
    assert is_dataclass(public)
    return public(**{field.name: getattr(result, field.name) for field in fields(public)})
