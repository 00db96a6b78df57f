"""The lessons quote what their models really give."""

import re

import pytest

from core.lessons import lessons, texts
from core.lessons.keeping import with_lesson
from core.progress import Progress
from core.project.project import Project


def run(lesson):
    return lesson.run(str, Progress())


def figures(lesson):
    values = run(lesson).point.values
    numbers = {k: v for k, v in values.items() if re.fullmatch(r"[−\d.e-]+", str(v))}
    return values | {k: float(str(v).replace("−", "-")) for k, v in numbers.items()}


def test_choices_multiply():
    assert texts.sentences("{a|b} x {1|2}\n y") == ["a x 1", "a x 2", "b x 1", "b x 2", "y"]


def test_the_chain_rule_by_hand():
    # 今天 is 4 of 25 words. 天气 follows it 3 times, then 真 3 times of 5, then 不错 3 times of 4.
    found = figures(lessons.CHAIN_RULE[1])
    assert found["high"] == pytest.approx(4 / 25 * 3 / 4 * 3 / 5 * 3 / 4, abs=1e-4)
    assert found["low"] == 0


@pytest.mark.parametrize("lesson", lessons.SYNONYMS)
def test_learned_synonyms_are_close(lesson):
    found = figures(lesson)
    assert found["none"] == 0 and found["near"] > 0.9 and found["far"] < 0.7


@pytest.mark.parametrize("lesson", lessons.UNSEEN)
def test_the_network_allows_what_counting_forbids(lesson):
    found = figures(lesson)
    assert found["sentence"] not in texts.SCHOOL[1] + texts.SCHOOL_ZH[1]
    assert found["none"] == 0 and found["some"] > 0.001  # a seen sentence has about 1 / 100


def test_the_translator_gets_its_unseen_sentence_right():
    assert [figures(lesson)["text"] for lesson in lessons.TRANSLATING] == [
        "I like studying natural language processing at home",
        "我们继续在学校学习历史",
    ]


@pytest.mark.parametrize("lesson", lessons.FAIRNESS)
def test_the_tiny_vocabulary_only_seems_better(lesson):
    found = figures(lesson)
    assert found["tiny"] < found["whole"]


def test_a_lesson_run_again_adds_nothing():
    project, ids = with_lesson(Project(), run(lessons.CHAIN_RULE[0]), str)
    assert project.entry.name == "Lesson: the weather"
    assert with_lesson(project, run(lessons.CHAIN_RULE[0]), str) == (project, ids)
    project, others = with_lesson(project, run(lessons.SMOOTHING[0]), str)
    assert (len(project.corpora), len(project.models)) == (1, 2) and others != ids
