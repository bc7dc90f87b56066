"""The maximum-likelihood power of a column, over all its values.

SciPy's own search gives the same powers, but takes the logs afresh at every step: many times as long on a long column.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats


@dataclass(frozen=True)
class Likelihood:
    """`cost` is -2/n times the log-likelihood of a power, less a constant. It is convex. `logs` set its scale."""

    cost: Callable[[float], float]
    logs: Floats

    def best(self, bounds: tuple[float, float] | None = None) -> float:
        """The power with the least cost, within any `bounds`."""
        from scipy.optimize import minimize_scalar

        if bounds:
            return float(minimize_scalar(self.cost, bounds=bounds).x)
        step = 1 / float(np.abs(self.logs).max())
        return float(minimize_scalar(self.cost, bracket=(1 - step, 1 + step) if step > 1 else (0, step)).x)


def box_cox(logs: Floats) -> Likelihood:
    """With the logs centred, the Jacobian's term is 0 and only the variance is left."""
    centred = logs - logs.mean()
    return Likelihood(lambda power: _log_variance(_powered(centred, power)), centred)


def yeo_johnson(values: Floats) -> Likelihood:
    """Values of one sign reduce to Box-Cox of 1 + |x|."""
    logs = np.log1p(np.abs(values))
    if values.min() >= 0:
        return box_cox(logs)
    if values.max() <= 0:
        mirrored = box_cox(logs)
        return Likelihood(lambda power: mirrored.cost(2 - power), mirrored.logs)
    above, below = logs[values >= 0], logs[values < 0]
    jacobian = 2 * float(above.sum() - below.sum()) / len(logs)

    def cost(power: float) -> float:
        return (
            _log_variance(np.concatenate([_powered(above, power), -_powered(below, 2 - power)]))
            - (power - 1) * jacobian
        )

    return Likelihood(cost, logs)


def short_of_overflow(power: float, values: Floats) -> float:
    """Where SciPy, and so scikit-learn, stops a Yeo-Johnson power: values 20 times as large must stay finite."""
    limits = np.finfo(float)
    size = np.log1p(20 * np.abs(values).max())
    low, high = np.log([limits.tiny / limits.eps, limits.max * limits.eps]) / (2 * size)
    if values.max() >= 0:
        power = np.clip(power, low, high)
    return float(np.clip(power, 2 - high, 2 - low) if values.min() < 0 else power)


def _powered(logs: Floats, power: float) -> Floats:
    return np.expm1(power * logs) / power if power else logs


def _log_variance(values: Floats) -> float:
    """An overflow counts as a poor fit, which turns the search back."""
    found = float(np.log(values.var()))
    return found if np.isfinite(found) else 1e6
