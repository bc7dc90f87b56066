"""Words that reading and the analyses both go by."""

import re

# (off, on)
FLAG_WORDS = (("no", "yes"), ("n", "y"), ("false", "true"), ("f", "t"), ("0", "1"))


def name_words(name: str) -> list[str]:
    """'CustomerID' and 'customer_id' both give ['customer', 'id']."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
