"""Write the synthetic samples and the two from scikit-learn: python data/make_samples.py [FOLDER]."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.datasets import load_diabetes, load_wine

SEED = 20261
_TREES = [
    "Alder",
    "Ash",
    "Beech",
    "Birch",
    "Cedar",
    "Elm",
    "Hazel",
    "Holly",
    "Larch",
    "Maple",
    "Oak",
    "Rowan",
    "Willow",
    "Yew",
    "Linden",
    "Poplar",
]


def shop(draw: np.random.Generator, count: int = 600, bulk: int = 6) -> pd.DataFrame:
    """Occasional, big-basket and frequent customers, and a few who buy in bulk."""
    kind = draw.choice(3, count, p=[0.5, 0.27, 0.23])
    orders = 1 + draw.poisson(np.array([1.5, 2.5, 11.0])[kind])
    spend = orders * draw.lognormal(np.log([45.0, 170.0, 42.0])[kind], 0.33)
    spend[draw.choice(count, bulk, replace=False)] = draw.uniform(3_000, 7_500, bulk)
    idle_days = np.minimum(1 + draw.exponential(220 / orders), 364).astype(int)
    discount = 100 * draw.beta(np.array([2.0, 1.5, 4.0])[kind], 16)
    member = draw.random(count) < np.array([0.12, 0.25, 0.6])[kind]
    expected = 90 + 0.55 * spend + 14 * orders - 0.3 * idle_days + 60 * member
    return pd.DataFrame(
        {
            "Customer": [f"C{number:03}" for number in range(1, count + 1)],
            "Spend": spend.round(2),
            "Orders": orders,
            "Days since last order": idle_days,
            "Average discount": discount.round(1),
            "Member": member.astype(int),
            "Region": draw.choice(["North", "South", "East", "West"], count, p=[0.35, 0.3, 0.2, 0.15]),
            "Spend next year": np.maximum(expected + draw.normal(0, 45 + 0.16 * spend), 5).round(2),
        }
    )


def hotel(draw: np.random.Generator, count: int = 1_200, guests: int = 420) -> pd.DataFrame:
    """A year of bookings. Guests return, and each has a habit of cancelling or not."""
    day = np.sort(draw.integers(0, 365, count))
    guest = draw.integers(0, guests, count)
    repeat = pd.Series(guest).duplicated().to_numpy()
    lead = draw.gamma(1.4, 45, count).astype(int)
    nights = 1 + draw.poisson(1.8, count)
    rate = draw.lognormal(np.log(135), 0.24, count)
    requests = draw.poisson(0.9, count)
    log_odds = -1.2 + 0.013 * lead + 0.006 * (rate - 135) + 0.35 * (nights - 3) - 1.1 * (requests - 1) - 0.7 * repeat
    bookings = pd.DataFrame(
        {
            "Booking": [f"B{number:04}" for number in range(1, count + 1)],
            "Booked on": pd.Timestamp("2025-01-01") + pd.to_timedelta(day, unit="D"),
            "Guest": [f"G{number + 1:03}" for number in guest],
            "Repeat guest": repeat.astype(int),
            "Lead time": lead,
            "Nightly rate": rate.round(2),
            "Nights": nights,
            "Special requests": requests,
            "Cancelled": np.where(
                draw.random(count) < expit(log_odds + draw.normal(0, 0.8, guests)[guest]), "Yes", "No"
            ),
        }
    )
    bookings.loc[draw.choice(count, 24, replace=False).tolist(), "Nightly rate"] = np.nan
    return bookings


def hotel_next_month(draw: np.random.Generator) -> pd.DataFrame:
    """January's bookings, under a promotion that takes a quarter off the rate. Outcomes are not yet known."""
    bookings = hotel(draw).drop(columns="Cancelled").sample(150, random_state=draw).sort_index()
    bookings["Booking"] = [f"B{number}" for number in range(1_201, 1_351)]
    bookings["Booked on"] = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.sort(draw.integers(0, 31, 150)), unit="D")
    bookings["Nightly rate"] = (0.75 * bookings["Nightly rate"]).round(2)
    return bookings


def students(draw: np.random.Generator, count: int = 240) -> pd.DataFrame:
    hours = draw.gamma(5.5, 2.6, count)
    attendance = np.clip(draw.normal(76 + 0.3 * hours, 13), 30, 100)
    sleep = draw.normal(7, 0.8, count)
    gpa = 0.4 + 0.03 * hours + 0.02 * attendance + 0.07 * sleep + draw.normal(0, 0.26, count)
    return pd.DataFrame(
        {
            "Student": [f"S{number:03}" for number in range(1, count + 1)],
            "Study hours": hours.round(1),
            "Attendance": attendance.round().astype(int),
            "Sleep": sleep.round(1),
            "GPA": np.clip(gpa, 0, 4).round(2),
        }
    )


def order_lines(draw: np.random.Generator, first_day: str = "2025-01-01", customers: int = 260) -> pd.DataFrame:
    """A year of a shop's order lines. Some customers have lapsed, some come often, and some buy large baskets."""
    prices = {"Tea": 6.5, "Coffee": 11.0, "Mug": 9.0, "Filter papers": 3.5, "Teapot": 28.0, "Grinder": 54.0}
    kind = draw.choice(3, customers, p=[0.45, 0.33, 0.22])
    customer = np.repeat(np.arange(customers), 1 + draw.poisson(np.array([0.7, 6.0, 1.8])[kind]))
    day = draw.integers(np.array([0, 0, 150])[kind[customer]], np.array([170, 365, 365])[kind[customer]])
    by_day = np.argsort(day, kind="stable")
    customer, day = customer[by_day], day[by_day]
    order = np.repeat(np.arange(len(day)), 1 + draw.poisson(np.array([0.4, 0.4, 2.5])[kind[customer]]))
    product = draw.choice(list(prices), len(order), p=[0.3, 0.3, 0.15, 0.15, 0.06, 0.04])
    quantity = 1 + draw.poisson(np.array([0.4, 0.4, 4.0])[kind[customer[order]]])
    return pd.DataFrame(
        {
            "Order": [f"{first_day[2:4]}-{number + 1:04}" for number in order],
            "Date": pd.Timestamp(first_day) + pd.to_timedelta(day[order], "D"),
            "Customer": [f"C{number + 1:03}" for number in customer[order]],
            "Product": product,
            "Quantity": quantity,
            "Amount": quantity * pd.Series(product).map(prices),
        }
    )


def order_lines_next_year(draw: np.random.Generator) -> pd.DataFrame:
    return order_lines(draw, "2026-01-01", 120)


def suppliers(draw: np.random.Generator, count: int = 48) -> pd.DataFrame:
    """Well-run suppliers are better in most ways. One saves far more than any other."""
    care = draw.normal(size=count)
    savings = draw.lognormal(np.log(90_000), 0.6, count)
    savings[16], care[16] = 1_450_000, -0.6
    return pd.DataFrame(
        {
            "Supplier": [f"Supplier {number:02}" for number in range(1, count + 1)],
            "Region": draw.choice(["Americas", "Asia", "Europe"], count),
            "Savings": savings.round(-2),
            "On time": (100 * expit(2.3 + 0.5 * care + draw.normal(0, 0.45, count))).round(1),
            "Defects per million": draw.lognormal(6.2 - 0.3 * care, 0.35).round(),
            "Lead time": np.maximum(draw.normal(26 - 3 * care, 7), 4).round(),
            "Audit score": np.clip(draw.normal(3.5 + 0.3 * care, 0.45), 1, 5).round(1),
        }
    )


def houses(draw: np.random.Generator, count: int = 480) -> pd.DataFrame:
    """Sales in one town. Larger prices are less sure, one plot is a farm, and most agents sold only a few."""
    names = [f"{tree} {way}" for tree in _TREES for way in ("Road", "Lane", "Close", "Hill")]
    districts = {"Riverside": 1.12, "Old Town": 1.05, "Parkside": 1.0, "Northfield": 0.9}
    street = draw.integers(0, len(names), count)
    district = np.array(list(districts))[street // 4 % len(districts)]
    area = draw.lognormal(np.log(1_550), 0.3, count)
    bedrooms = np.clip(np.rint(area / 520 + draw.normal(0, 0.55, count)), 1, 6)
    condition = np.clip(np.rint(draw.normal(6, 1.6, count)), 1, 10)
    age = np.rint(draw.gamma(2.6, 14, count))
    station = draw.gamma(2.4, 0.8, count)
    plot = draw.lognormal(np.log(7_500), 0.4, count) * (area / 1_550) ** 0.4
    worth = 70_000 + 115 * area + 16_000 * (condition - 6) - 650 * age - 9_000 * station + 1.2 * plot + 4_000 * bedrooms
    price = (worth + 40_000) * pd.Series(district).map(districts).to_numpy() * draw.lognormal(0, 0.07, count)
    plot[137] = 96_000
    numbers = pd.Series(street).groupby(street).cumcount() * 6 + 1 + street % 6
    return pd.DataFrame(
        {
            "Address": [f"{number} {names[place]}" for number, place in zip(numbers, street, strict=True)],
            "District": district,
            "Agent": [f"A{number:03}" for number in draw.integers(1, 230, count)],
            "Floor area": area.round(-1),
            "Lot size": plot.round(-1),
            "Bedrooms": bedrooms,
            "Condition": condition,
            "Age": age,
            "Distance to station": station.round(1),
            "Price": price.round(-3),
        }
    )


def wine() -> pd.DataFrame:
    frame: pd.DataFrame = load_wine(as_frame=True).frame
    frame = frame.rename(columns=lambda name: name.replace("_", " ").capitalize())
    frame["Cultivar"] = frame.pop("Target").map({0: "A", 1: "B", 2: "C"})
    return frame.rename(columns={"Od280/od315 of diluted wines": "OD280/OD315", "Color intensity": "Colour intensity"})


def diabetes() -> pd.DataFrame:
    frame: pd.DataFrame = load_diabetes(as_frame=True, scaled=False).frame
    names = ["Age", "Sex", "BMI", "Blood pressure", "Total cholesterol", "LDL", "HDL", "Cholesterol to HDL"]
    return frame.set_axis([*names, "Log triglycerides", "Blood sugar", "Progression"], axis="columns")


def write_samples(folder: Path) -> None:
    tables = {"wine": wine(), "diabetes": diabetes()}
    makers = (shop, hotel, students, hotel_next_month, order_lines, order_lines_next_year, suppliers, houses)
    for stream, make in enumerate(makers):
        tables[make.__name__] = make(np.random.default_rng([SEED, stream]))
    for name, frame in tables.items():
        frame.to_csv(folder / f"{name}.csv", index=False, float_format="%.10g", lineterminator="\n")


if __name__ == "__main__":
    write_samples(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
