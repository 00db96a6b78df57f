import errno

import pytest

from core.messages import describe, msg, plural
from core.progress import Cancelled, Progress


def test_a_part_fills_its_share_of_the_whole():
    seen = []
    Progress(lambda fraction, _: seen.append(fraction)).part(0.5, 1).part(0, 0.5).update(0.5)
    assert seen == [0.625]


def test_map_keeps_the_order():
    assert Progress(threads=3).map(lambda x: x * x, range(50)) == [x * x for x in range(50)]


def test_cancel_reaches_parts_and_ends_a_map():
    progress = Progress()
    part = progress.part(0, 1)
    with pytest.raises(Cancelled):
        part.map(lambda _: progress.cancel(), range(100))


def test_messages_nest_and_keep_braces_in_values():
    assert str(msg("{a}!", a=msg("<{b}>", b="{x}"))) == "<{x}>!"
    assert [str(plural("{count} owl", "{count} owls", count=n)) for n in (1, 2)] == [
        "1 owl",
        "2 owls",
    ]


def test_any_failure_is_one_line():
    assert str(describe(OSError(errno.ENOSPC, "No space", "a.txt"))) == "a.txt: No space"
    assert str(describe(ValueError("two\nlines"))) == "Unexpected error (ValueError): two lines"
