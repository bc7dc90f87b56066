import numpy as np
import pytest
from scipy import stats

from samescale.scaling import powers


@pytest.mark.parametrize("seed", range(4))
def test_powers_agree_with_scipy(seed):
    values = np.random.default_rng(seed).gamma(1 + seed, 10.0 ** (seed - 1), 200)
    assert powers.box_cox(np.log(values)).best() == pytest.approx(stats.boxcox_normmax(values, method="mle"), abs=1e-6)
    for signed in (values, -values, values - np.median(values)):
        assert powers.yeo_johnson(signed).best() == pytest.approx(stats.yeojohnson_normmax(signed), abs=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_power_for_years_stops_where_scipys_does(sign):
    years = sign * (2010 - np.random.default_rng(0).exponential(12, 200).round())
    found = powers.short_of_overflow(powers.yeo_johnson(years).best(), years)
    assert found == pytest.approx(stats.yeojohnson_normmax(years), abs=1e-4)
