from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from samescale.cached import cached_property


def test_two_objects_work_out_a_property_at_the_same_time_and_only_once():
    both = Barrier(2, timeout=20)

    class Column:
        @cached_property
        def place(self):
            return both.wait()

    columns = Column(), Column()
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda column: column.place, columns))
    assert sorted(places) == [0, 1] and [column.place for column in columns] == places
