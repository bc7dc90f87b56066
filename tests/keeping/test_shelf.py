import threading

from samescale.keeping import shelf as shelving
from samescale.keeping.shelf import Shelf
from samescale.keeping.work import Kept, Work
from samescale.study.source import Upload


def work(data):
    return Kept(Work(Upload("a.csv", data)))


def megabytes(count):
    return bytes(count * 2**20)


def test_work_lasts_the_stated_time_from_its_last_use(monkeypatch):
    monkeypatch.setenv("SAMESCALE_KEEP_MINUTES", "10")
    now = [0]
    shelf, kept = Shelf(lambda: now[0]), work(b"rows")
    for now[0] in (0, 500):
        shelf.put("tab", kept)
    now[0] = 1_099
    assert shelf.get("tab") is kept and shelf.get("another") is None
    now[0] = 1_100
    assert shelf.get("tab") is None


def test_it_goes_on_time_though_nobody_comes(monkeypatch):
    timers, now = [], [0]
    monkeypatch.setattr(threading.Timer, "start", lambda timer: timers.append(timer))
    shelf = Shelf(lambda: now[0])
    shelf.put("tab", work(b"rows"))
    now[0] = timers[0].interval
    timers[0].function()
    assert (now[0], len(shelf)) == (60 * shelving.kept_minutes(), 0)


def test_the_total_size_is_kept_by_dropping_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setenv("SAMESCALE_KEEP_MB", "5")
    shelf, first = Shelf(), work(megabytes(2))
    for key, kept in (("a", first), ("b", work(megabytes(2))), ("a reloaded", first), ("c", work(megabytes(2)))):
        shelf.put(key, kept)
    shelf.put("too large", work(megabytes(6)))
    assert [key for key in ("a", "b", "a reloaded", "c", "too large") if shelf.get(key)] == ["a reloaded", "c"]


def test_forgetting_drops_every_copy_but_not_another_visitors_equal_file():
    shelf, mine = Shelf(), megabytes(1)
    for key, data in (("mine", mine), ("mine, reloaded", mine), ("theirs", megabytes(1))):
        shelf.put(key, work(data))
    shelf.forget(mine)
    assert [key for key in ("mine", "mine, reloaded", "theirs") if shelf.get(key).uploads] == ["theirs"]
