import json
import math
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from app.cli import output
from app.cli.run import run
from core import registry
from tests.helpers import story

SMALL = "--size", "16", "--learning-rate", "0.03", "--threads", "1"


@pytest.fixture
def wordbench(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.txt").write_text(story(1, 600))
    Path("valid.txt").write_text(story(2).replace(".", " now."))

    def call(line, *more, status=0):
        code = run([*line.split(), *more, "--json"])
        out, err = capsys.readouterr()
        assert code == status, err
        return err if status else json.loads(out)

    return call


def test_ctrl_c_keeps_the_model_and_resume_finishes_it(wordbench, monkeypatch):
    line = "neural train.txt --valid valid.txt --epochs 2 --arch rnn"
    wordbench(f"{line} -o whole", *SMALL)
    pressed, before = [], signal.getsignal(signal.SIGINT)

    def press(_, fraction, stage):
        if fraction > 0.5 and not pressed:
            pressed.append(signal.raise_signal(signal.SIGINT))

    monkeypatch.setattr(output.ProgressLine, "__call__", press)
    stopped = wordbench(f"{line} -o m", *SMALL)
    assert stopped["checkpoint"] == "m.checkpoint" and stopped["epochs"] < 1.3
    assert signal.getsignal(signal.SIGINT) is before
    resumed = wordbench("neural train.txt --valid valid.txt -o m --resume m --threads 1")
    assert "checkpoint" not in resumed and not Path("m.checkpoint").exists()
    whole, ours = (registry.load_model(Path(name)).curve for name in ("whole", "m"))
    assert ours.validation[-1] == whole.validation[-1]
    further = wordbench("neural train.txt --valid valid.txt -o n --resume m --epochs 1")
    assert further["epochs"] == pytest.approx(3, abs=0.1)
    assert "it began with" in wordbench("neural valid.txt -o n --resume m", status=1)


def test_it_starts_from_vectors_and_mixes(wordbench):
    Path("v.txt").write_text("2 3\nowls 1 0 0\ncod 0 1 0\n")
    wordbench("neural train.txt -o lstm --epochs 2 --vectors v.txt", *SMALL)
    assert registry.load_model(Path("lstm")).record.facts["started words"] == 2
    wordbench("ngram train.txt -o kn")
    mixed = wordbench("mix lstm kn --valid valid.txt -o both")
    assert mixed["members"][:3] == ["lstm", "kn", "Cache of tokens"]
    assert sum(mixed["weights"]) == pytest.approx(1)
    values = [
        wordbench(f"perplexity {name} valid.txt")["perplexity"] for name in ("both", "lstm", "kn")
    ]
    assert values[0] == pytest.approx(mixed["validation_perplexity"]) and values[0] < min(
        values[1:]
    )
    assert "another kind: N-gram" in wordbench("neural train.txt -o m --resume kn", status=1)
    assert "also an input" in wordbench("mix lstm kn --valid valid.txt -o kn", status=1)


@pytest.mark.skipif(sys.platform != "linux", reason="it names Linux's loopback interface")
def test_two_processes_under_torchrun_learn_as_one_with_both_batches(wordbench):
    line = "neural train.txt --valid valid.txt --epochs 2 --dropout 0 --weight-decay 0 --json"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = (
        f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    done = subprocess.run(
        [sys.executable, *f"{launch} -m app {line} -o two --batch 3".split(), *SMALL],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[3]), "GLOO_SOCKET_IFNAME": "lo"},
        capture_output=True, text=True, timeout=140,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    wordbench(f"{line} -o one --batch 6", *SMALL)
    one, two = (registry.load_model(Path(name)) for name in ("one", "two"))
    assert (one.record.facts["processes"], two.record.facts["processes"]) == (1, 2)
    assert json.loads(done.stdout)["validation_perplexity"] == math.exp(two.curve.best.loss)
    assert np.array(two.curve.training) == pytest.approx(np.array(one.curve.training), rel=1e-2)
