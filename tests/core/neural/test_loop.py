"""The loop, on a task that is no language model: fitting a line."""

import copy
import itertools
import time

import numpy as np
import pytest
import torch

from core.messages import UserError
from core.neural.training import schedule
from core.neural.training.checkpoint import Checkpoint
from core.neural.training.course import Course
from core.neural.training.curve import DIVERGED, FINISHED, OUT_OF_MEMORY, STOPPED
from core.neural.training.loop import Standing, run
from core.neural.training.optimiser import Optimiser
from core.neural.training.settings import TrainingSettings
from core.neural.training.team import Team, choose_device
from core.progress import Progress
from core.storage.arrays import save_arrays

SETTINGS = TrainingSettings(epochs=10, learning_rate=0.2, weight_decay=0.0)
ALONE = Team(torch.device("cpu"))


class Line(Course):
    steps_per_epoch, guessing = 10, 20

    def __init__(self, at_step=lambda step: 0):
        super().__init__()
        self.network, self.at_step = torch.nn.Linear(1, 1), at_step
        for weight in self.network.parameters():
            torch.nn.init.zeros_(weight)

    def forward(self, step, random):
        x = torch.from_numpy(random.normal(size=(16, 1))).float()
        return (self.network(x) - (2 * x + 1)).square().mean() + self.at_step(step)

    def check(self, progress):
        return (self.network.weight.item() - 2) ** 2 + (self.network.bias.item() - 1) ** 2

    def example(self, network):
        return f"{network.weight.item():.1f} x + {network.bias.item():.1f}"


def test_it_learns_and_tells_of_it():
    curves = []
    curve, _, checkpoint = run(Line(), SETTINGS, Standing(), ALONE, Progress(None, curves.append))
    assert (curve.ending, curve.epochs, checkpoint) == (FINISHED, 10, None)
    assert [point.epoch for point in curve.validation] == [0.2, *range(1, 11)]
    assert curve.examples[-1].text == "2.0 x + 1.0"
    assert curves[-1] == curve and len(curves) == len(curve.training)


def run_out_of_memory():
    return torch.empty(2**58)


@pytest.mark.parametrize(
    ("fault", "ending", "words"),
    [
        (lambda: torch.nan, DIVERGED, "Lower the learning rate"),
        (lambda: 1e6, DIVERGED, "diverged"),
        (run_out_of_memory, OUT_OF_MEMORY, "out of memory"),
    ],
)
def test_a_failure_keeps_the_last_good_weights_or_is_an_error(fault, ending, words):
    course = Line(lambda step: fault() if step == 35 else 0)
    curve, course.network, checkpoint = run(course, SETTINGS, Standing(), ALONE, Progress())
    assert (curve.ending, checkpoint) == (ending, None) and words in str(curve.failure)
    assert course.check(Progress()) == curve.best.loss < 1
    with pytest.raises(UserError, match=words):
        run(Line(lambda step: fault()), SETTINGS, Standing(), ALONE, Progress())


def test_a_time_budget_is_kept_and_a_resumed_run_takes_the_rest(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(schedule.time, "monotonic", lambda: now[0])
    progress, settings = Progress(), SETTINGS.updated({"epochs": None, "minutes": 1.0})

    def take_a_second(step):
        now[0] += 1
        if step == 19:
            progress.stop()
        return 0

    first = run(Line(take_a_second), settings, Standing(), ALONE, progress)
    assert (first.curve.ending, now[0]) == (STOPPED, 20)
    assert first.checkpoint.done == pytest.approx(1 / 3, abs=0.01)
    second = run(Line(take_a_second), settings, first, ALONE, Progress())
    assert second.curve.ending == FINISHED and 58 <= now[0] <= 60
    assert all(a.epoch < b.epoch for a, b in itertools.pairwise(second.curve.training))


def test_a_spent_budget_still_gives_a_network():
    settings = SETTINGS.updated({"epochs": None})
    after = run(Line(), settings, Standing(), ALONE, Progress(), time.monotonic() - 1000)
    assert after.curve.epochs == 0.1 and after.network.bias.item() > 0


def test_a_foreign_checkpoint_is_refused(tmp_path):
    progress = Progress()
    progress.stop()
    stopped = run(Line(), SETTINGS, Standing(), ALONE, progress)
    later = run(Line(), SETTINGS, stopped, ALONE, progress)
    with pytest.raises(UserError, match="does not belong"):
        run(Line(), SETTINGS, stopped._replace(checkpoint=later.checkpoint), ALONE, Progress())
    save_arrays(tmp_path / "other", {"kind": "neural"}, {"x": np.zeros(1)})
    with pytest.raises(UserError, match="not a checkpoint"):
        Checkpoint.load(tmp_path / "other")


def test_the_optimiser_is_torchs_adamw_with_clipping():
    ours = torch.nn.Linear(3, 2)
    theirs, optimiser = copy.deepcopy(ours), Optimiser(ours, 0.3, {"bias": 2})
    groups = [
        {"params": [theirs.weight], "weight_decay": 0.3},
        {"params": [theirs.bias], "lr": 0.2},
    ]
    peer = torch.optim.AdamW(groups, 0.1, (0.8, 0.998), weight_decay=0)
    for scale in (0.01, 5.0, 0.3):
        for network in (ours, theirs):
            (scale * network(torch.arange(3.0))).square().sum().backward()
        assert optimiser.step(0.1)
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 1.0)
        peer.step()
        peer.zero_grad()
    assert torch.allclose(ours.weight, theirs.weight, atol=1e-5)
    assert torch.allclose(ours.bias, theirs.bias, atol=1e-5)


def test_a_gpu_is_taken_if_each_process_can_have_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch, "ones", lambda *_, device: torch.zeros(1))
    assert (str(choose_device("automatic", 1)), str(choose_device("cpu"))) == ("cuda:1", "cpu")
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "3")
    assert str(choose_device("automatic")) == "cpu"


def test_a_gpu_that_cannot_work_is_passed_over(monkeypatch):
    def refuse(*_, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", refuse)
    assert str(choose_device("automatic")) == "cpu"
