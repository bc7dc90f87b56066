"""The changes of unit that could explain a column's drift."""

from dataclasses import dataclass, replace
from typing import Self

from samescale.recipe.parts import Reference, StoredColumn
from samescale.scaling.summary import Summary
from samescale.units import is_currency
from samescale.words import name_words


@dataclass(frozen=True)
class Conversion:
    """batch = factor * training + offset. The units are blank for a power of ten.

    It is tried for a column whose name or unit has one of the `hints`. One that is `distinctive` is tried for any
    column but money, since real change seldom lands on it. For a given column it is then
    `suggested` or not, and one that is `doubtful` is only mentioned.
    """

    old_unit: str
    new_unit: str
    factor: float
    offset: float = 0.0
    hints: str = ""
    distinctive: bool = False
    suggested: bool = False
    doubtful: bool = False
    still_differs: bool = False  # the batch has drifted besides

    def reversed(self) -> Self:
        """From the new unit to the old: training = (batch − offset) / factor."""
        return replace(
            self,
            old_unit=self.new_unit,
            new_unit=self.old_unit,
            factor=1 / self.factor,
            offset=-self.offset / self.factor,
        )

    def of_a_price(self) -> Self:
        """A price falls as its unit does, while an amount rises."""
        return replace(self, old_unit=f"prices for {self.new_unit}", new_unit=f"prices for {self.old_unit}")

    @property
    def undoing(self) -> str:
        """Such as 'subtracting 32 and dividing it by 1.8'."""
        size = f"{round(max(self.factor, 1 / self.factor), 3):,.10g}"
        if not self.offset:
            return f"{'dividing' if self.factor > 1 else 'multiplying'} it by {size}"
        if self.offset > 0:
            return f"subtracting {self.offset:g}" + (f" and dividing by {size}" if self.factor != 1 else "")
        return (f"multiplying it by {size} and " if self.factor != 1 else "") + f"adding {-self.offset / self.factor:g}"


_WEIGHT = "weight mass kg kilograms g grams lb lbs pounds oz ounces"
_LENGTH = "length height width depth diameter rain rainfall snowfall mm cm inch inches"
_VOLUME = "volume capacity displacement disp engine cc cid cu litre litres liter liters gallon gallons gal fuel"
_PRESSURE = "pressure psi bar kpa hpa inhg mmhg"
_TEMPERATURE = "temp temperature t dew c f celsius centigrade fahrenheit degc degf kelvin"
_COMMON = (
    Conversion("kilograms", "pounds", 1 / 0.45359237, hints=_WEIGHT),
    Conversion("pounds", "grams", 453.59237, hints=_WEIGHT, distinctive=True),
    Conversion("ounces", "grams", 28.349523125, hints=_WEIGHT, distinctive=True),
    Conversion("inches", "centimetres", 2.54, hints=_LENGTH),
    Conversion("inches", "millimetres", 25.4, hints=_LENGTH, distinctive=True),
    Conversion(
        "metres", "feet", 1 / 0.3048, hints="length height width depth altitude elevation metres meters ft feet"
    ),
    Conversion("square metres", "square feet", 1 / 0.3048**2, hints="area sqft sqm sf"),
    Conversion("hectares", "acres", 2.4710538147, hints="area acres hectares ha"),
    Conversion("miles", "kilometres", 1.609344, hints="distance speed mileage mile miles km mph kph"),
    Conversion("m/s", "km/h", 3.6, hints="speed velocity wind windspeed gust kmh kph"),
    Conversion("cubic inches", "cc", 2.54**3, hints=_VOLUME, distinctive=True),
    Conversion("litres", "cubic inches", 1000 / 2.54**3, hints=_VOLUME),
    Conversion("US gallons", "litres", 3.785411784, hints=_VOLUME),
    Conversion("bar", "psi", 14.503773773, hints=_PRESSURE),
    Conversion("psi", "kPa", 6.894757293, hints=_PRESSURE),
    Conversion("inches of mercury", "hPa", 33.863886667, hints=_PRESSURE),
    Conversion("kilowatts", "horsepower", 1.34102209, hints="power horsepower hp bhp kw"),
    Conversion("kilocalories", "kilojoules", 4.184, hints="energy calories kcal kj"),
    Conversion("weeks", "days", 7, hints="duration day days week weeks"),
    Conversion("years", "months", 12, hints="age tenure term month months monthly year years yearly annual"),
    Conversion("days", "hours", 24, hints="duration hour hours hrs day days"),
    Conversion(
        "hours or minutes", "minutes or seconds", 60, hints="duration time sec secs seconds mins minutes hour hours hrs"
    ),
    Conversion("°C", "kelvin", 1, 273.15, _TEMPERATURE),
    Conversion("°C", "°F", 1.8, 32, _TEMPERATURE, distinctive=True),
)
_POWERS_OF_TEN = [Conversion("", "", 10.0**power) for power in (1, 2, 3, 4, 6, 9)]
_MONEY = {
    "price",
    "cost",
    "spend",
    "sales",
    "revenue",
    "income",
    "salary",
    "charges",
    "amount",
    "profit",
    "rate",
    "fee",
}
_MARKED_CELSIUS = {"c", "celsius", "centigrade", "degc"}
_MARKED_FAHRENHEIT = {"f", "fahrenheit", "degf"}
# In °C: no season anywhere has had a higher median, or any day a higher peak.
_HOTTEST_SEASON = 40
_HOTTEST_DAY = 57


def conversions(column: StoredColumn, batch: Summary) -> list[Conversion]:
    """Real growth can land on a modest factor, so most need the column's name or unit to suggest them."""
    unit = column.unit
    words = set(name_words(f"{column.name} {unit}".replace("℃", " C").replace("℉", " F")))
    if {"m", "s"} <= words:  # metres a second are neither miles nor kilometres
        words = words - {"speed"} | {"velocity"}
    money = bool(words & _MONEY) or is_currency(unit)
    usual = [replace(known, suggested=bool(words & set(known.hints.split()))) for known in _COMMON]
    tried = [known for known in usual if known.suggested or (known.distinctive and not money)]
    tried = [known.of_a_price() if money and not known.offset else known for known in tried]
    both_ways = [way for conversion in (*_POWERS_OF_TEN, *tried) for way in (conversion, conversion.reversed())]
    return [_weighed(way, words, batch) for way in both_ways if not _contradicts_name(way, words)]


def _contradicts_name(conversion: Conversion, words: set[str]) -> bool:
    """The training values are in the scale that their name states."""
    stated = "°C" if words & _MARKED_CELSIUS else "°F" if words & _MARKED_FAHRENHEIT else None
    return bool(conversion.offset) and stated not in (None, conversion.old_unit)


def _weighed(conversion: Conversion, words: set[str], batch: Summary) -> Conversion:
    """Winter in Fahrenheit looks like summer in Celsius, so a name that states its scale is believed if it can be."""
    could_be_celsius = batch.median <= _HOTTEST_SEASON and batch.maximum <= _HOTTEST_DAY
    if conversion.offset and (words & _MARKED_FAHRENHEIT or (words & _MARKED_CELSIUS and could_be_celsius)):
        return replace(conversion, doubtful=True)
    return conversion


def needs_two_scales(conversion: Conversion, training: Reference, batch: Summary) -> bool:
    """Whether the side taken for Fahrenheit or kelvin is too hot to be Celsius. If not, it may be the season."""
    _, _, median, _, highest = training.five_numbers if conversion.new_unit == "°C" else batch.five_numbers
    return bool(median > _HOTTEST_SEASON or highest > _HOTTEST_DAY)
