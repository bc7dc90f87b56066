"""The changes of unit that could explain a column's drift."""

from samescale.reading.roles import name_words
from samescale.recipe.parts import Ingredient

_POWERS_OF_TEN = [10.0**power for power in (1, 2, 3, 4, 6, 9)]
_POUND, _INCH, _FOOT, _MILE, _FAHRENHEIT = 453.59237, 2.54, 3.280839895, 1.609344, 1.8
# Real growth can land on any of these factors, so the column's name or unit must have one of the words.
_SUGGESTED_BY = {
    "weight mass kg kilograms g grams lb lbs pounds oz ounces": (1000 / _POUND, _POUND, _POUND / 16),
    "length height width depth diameter rain rainfall snowfall mm cm inch inches": (_INCH, 10 * _INCH),
    "length height width depth altitude elevation metres meters ft feet": (_FOOT,),
    "area sqft sqm sf": (_FOOT**2,),
    "distance speed mileage mile miles km mph kph": (_MILE,),
    "duration day days week weeks": (7,),
    "age tenure term month months monthly year years yearly annual": (12,),
    "duration hour hours hrs day days": (24,),
    "duration time sec secs seconds mins minutes hour hours hrs": (60,),
}
_TEMPERATURE, _CELSIUS = {"temp", "temperature", "t"}, {"c", "celsius", "centigrade", "degc"}
_MARKED_FAHRENHEIT = {"f", "fahrenheit", "degf"}
_HOTTER_THAN_WEATHER = 60


def conversions(column: Ingredient, batch_median: float) -> list[tuple[float, float]]:
    """Each is a factor and an offset: batch = factor * training + offset."""
    words = set(name_words(f"{column.name} {column.rule.unit}".replace("℃", " C").replace("℉", " F")))
    if {"m", "s"} <= words:  # metres a second are neither miles nor kilometres
        words.discard("speed")
    suggested = [size for hints, sizes in _SUGGESTED_BY.items() if words & set(hints.split()) for size in sizes]
    found = [(factor, 0.0) for size in (*_POWERS_OF_TEN, *suggested) for factor in (size, 1 / size)]
    # Winter in Fahrenheit looks like summer in Celsius, so a name that states its scale is believed if it can be.
    unmarked = bool(words & _TEMPERATURE) and not words & (_CELSIUS | _MARKED_FAHRENHEIT)
    if unmarked or (words & _CELSIUS and batch_median > _HOTTER_THAN_WEATHER):
        found.append((_FAHRENHEIT, 32.0))
    if unmarked:
        found.append((1 / _FAHRENHEIT, -32 / _FAHRENHEIT))
    return found
