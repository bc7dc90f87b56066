"""The one equation for the target, which Coefficients explains, Leakage audits and a recipe stores."""
