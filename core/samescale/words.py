"""Words that reading and the analyses both go by."""

import re

# (off, on)
FLAG_WORDS = (("no", "yes"), ("n", "y"), ("false", "true"), ("f", "t"), ("0", "1"))


def name_words(name: str) -> list[str]:
    """'CustomerID' and 'customer_id' both give ['customer', 'id']."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def names_a_period(name: str) -> bool:
    """Such as 2011, "2011 [YR2011]", 2024Q1 or 2024-01, in a table with a column for each."""
    return bool(
        re.fullmatch(r"(?i)(x|y|yr|fy)?(19|20)\d\d(\W?[a-z]?\d\d?([-/]\d\d)?| ?\[yr\d{4}\]|年|년)?", name.strip())
    )
