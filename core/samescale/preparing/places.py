"""A latitude and a longitude, as one place."""

from collections.abc import Sequence

import numpy as np

from samescale.arrays import Floats
from samescale.preparing.columns import Column
from samescale.words import name_words

# Where its latitude and its longitude stand among some columns.
Place = tuple[int, int]
_EARTH_RADIUS = 6_371.0088  # km
_LATITUDE = {"lat", "latitude", "latitud", "breitengrad"}
_LONGITUDE = {"lon", "long", "lng", "longitude", "longitud", "längengrad"}


def places_among(columns: Sequence[Column]) -> tuple[Place, ...]:
    """Pairs in degrees that are named alike, such as pickup_lat and pickup_lon."""

    def named(words: set[str], limit: float) -> dict[tuple[str, ...], int]:
        return {
            tuple(word for word in name_words(column.name) if word not in words): number
            for number, column in enumerate(columns)
            if words.intersection(name_words(column.name))
            and column.role == "quantity"
            and not column.grouped
            and column.summary.magnitude <= limit
        }

    latitudes = named(_LATITUDE, 90)
    longitudes = named(_LONGITUDE, 360) if latitudes else {}
    return tuple((number, longitudes[rest]) for rest, number in latitudes.items() if rest in longitudes)


def on_the_globe(latitudes: Floats | float, longitudes: Floats | float) -> Floats:
    """In kilometres along three axes. The straight line is within 1% of the way over the ground up to 3,000 km."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    lines = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north) + 0 * east
    return np.asarray(_EARTH_RADIUS * np.array(lines))


def kilometres(start: Floats, ends: Floats) -> Floats:
    """Over the ground, from one latitude and longitude to several."""
    straight = np.linalg.norm(on_the_globe(*ends).T - on_the_globe(*start), axis=1)
    return np.asarray(2 * _EARTH_RADIUS * np.arcsin(np.minimum(straight / (2 * _EARTH_RADIUS), 1)))
