import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np

from samescale.study.memo import Memo


def test_a_call_is_made_once_for_equal_settings_and_again_for_another_table():
    memo, table, calls = Memo(), np.zeros(3), []

    def work(table, settings):
        calls.append(settings)

    for given in (table, table, table.copy()):
        memo(work, given, {"k": [1, 2.5]})
    assert len(calls) == 2


def test_old_bulky_results_are_let_go_and_small_ones_kept():
    memo = Memo()
    small = memo(np.ones, 3)
    made = [weakref.ref(memo(np.zeros, 2**21 + extra)) for extra in range(10)]  # 17 MB each
    assert [result() is not None for result in made] == [False] * 6 + [True] * 4  # the bulkiest, and 64 MB more
    assert memo(np.ones, 3) is small


def test_a_result_stays_while_a_newer_one_rests_on_it():
    memo = Memo()
    table = memo(np.zeros, 2**22)
    for extra in range(10):
        memo(lambda table, size: np.zeros(size), table, 2**21 + extra)
    assert memo(np.zeros, 2**22) is table


def test_two_threads_that_ask_at_once_go_on_from_one_result():
    memo, together = Memo(), Barrier(2, timeout=10)

    def work():
        together.wait()
        return object()

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(memo, [work, work])
    assert first is second
