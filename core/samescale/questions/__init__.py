"""A folder for each question, with its settings, its sums, its sections and its findings."""

# To register a question, name its folder here. Its `settings` and `findings` modules are then picked up.
QUESTIONS = (
    "data",
    "shape",
    "scalers",
    "neighbours",
    "leakage",
    "coefficients",
    "models",
    "segments",
    "rankings",
    "calculator",
)
