import pytest

from core.neural.training.pace import thread_counts


def steps_in(seconds, most, free_at):
    """On a machine where a step takes 0.1 s of one core, and twenty times that with too few."""
    counts, now, steps = thread_counts(most), 0.0, 0
    count = next(counts)
    while now < seconds:
        took = 0.1 / count if count <= free_at(now) else 2.0
        now, steps, count = now + took, steps + 1, counts.send(took)
    return steps


@pytest.mark.parametrize("most", [1, 2, 8])
def test_an_idle_machine_loses_next_to_nothing(most):
    assert steps_in(120, most, lambda _: most) > 0.97 * 1200 * most


@pytest.mark.parametrize(("most", "free"), [(2, 1), (8, 6), (8, 4), (8, 2)])
def test_a_busy_machine_gets_as_many_threads_as_it_has_room_for(most, free):
    assert steps_in(120, most, lambda _: free) > 0.8 * 1200 * free


def test_it_follows_work_that_comes_and_goes():
    steps = steps_in(600, 2, lambda now: 1 if 100 < now < 200 else 2)
    assert steps > 0.9 * (500 * 20 + 100 * 10)
