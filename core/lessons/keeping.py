"""Putting a lesson's text and models into a project."""

import dataclasses

from core.lessons.lessons import Outcome, Render
from core.messages import msg
from core.project.project import ModelEntry, Project


def with_lesson(project: Project, outcome: Outcome, render: Render) -> tuple[Project, list[str]]:
    """And the ids of its models. What an earlier run left, unchanged, is used again."""
    corpus, ids = outcome.corpus, []
    if corpus:
        same = (e for e in project.corpora if e.corpus.fingerprint == corpus.fingerprint)
        if entry := next(same, None):
            project = dataclasses.replace(project, current=entry.id)
        else:
            project = project.add_corpus(corpus)
            project = project.change(project.current, lesson=True)
    source = project.entry.corpus.id if corpus and project.entry else ""
    for label, model in outcome.models:
        made = model.record.settings, model.record.fingerprint
        twins = (
            e
            for e in project.models
            if (e.model.record.settings, e.model.record.fingerprint) == made
        )
        if not (twin := next(twins, None)):
            name = render(msg("{model} ({lesson})", model=label, lesson=model.record.corpus))
            project = project.add_model(twin := ModelEntry(name, model, source, lesson=True))
        ids.append(twin.id)
    return project, ids
