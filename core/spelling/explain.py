"""Why a correction ranks as it does, stage by stage."""

import functools
import math
from collections.abc import Sequence

from core.explanation import Explanation, Step, Table, working
from core.lm.protocol import END
from core.messages import Message, msg
from core.spelling.distance import align, one_edit_away
from core.spelling.findings import Candidate, Cause, Finding, Kind, Reranking
from core.spelling.lexicon import Lexicon
from core.spelling.speller import Speller
from core.text.forms import plain

_LONGEST_SPELT_OUT = 14  # letters; two edits of a longer word are too many strings to list
_WORDS_NAMED = 8
_ROWS = 8


def explain(speller: Speller | None, finding: Finding, candidate: Candidate | None) -> Explanation:
    """With no candidate, only the search for one. Only a non-word needs the speller."""
    typed = plain(finding.word)
    searched = finding.kind is Kind.NON_WORD and " " not in typed
    stages = (
        _stages(typed.lower(), tuple(speller.non_words.lexicons)) if speller and searched else []
    )
    if candidate is None:
        nothing = msg("No word is near enough in spelling or in sound to be a likely correction.")
        return Explanation(
            msg("No suggestion for “{typed}”", typed=typed), 0, tuple(stages), notes=(nothing,)
        )
    text, all_ = finding.text_of(candidate), finding.candidates or ()
    channel, context = math.exp(candidate.log_channel), math.exp(candidate.log_context)
    error = [Step(candidate.cause.value, f"T = P({typed} | {text})", "", channel)]
    if speller and candidate.cause is Cause.SLIP:
        error = speller.english.channel.steps(typed, candidate.words[0])
    total = sum(math.exp(finding.score(one)) for one in all_)
    factors = _factors(finding, candidate)
    raised = (name if power == 1 else f"{name}^{power}" for name, _, power in factors)
    numbers = (number for _, *both in factors for number in both)
    arithmetic = "{}" + " × ({})^{}" * len(factors) + " / {}"
    masked = _masked_steps(finding, text, candidate)
    share = Step(
        msg("The posterior: its share of the scores of all {count} candidates", count=len(all_)),
        f"T × {' × '.join(raised)} / Σ",
        working(arithmetic, channel, *numbers, total) if total else "",
        candidate.posterior,
    )
    rows = tuple(
        (
            finding.text_of(one),
            math.exp(one.log_channel),
            *(value for _, value, _ in _factors(finding, one)[:2]),
            one.posterior,
        )
        for one in all_[:_ROWS]
    )
    headers = msg("Word"), "T", *(name for name, _, _ in factors[:2]), msg("Posterior")
    chosen = [(all_.index(candidate), column) for column in range(len(headers))]
    tables = (Table(msg("The best candidates"), headers, rows, tuple(chosen)),)
    return Explanation(
        msg("“{word}” for “{typed}”", word=text, typed=finding.word),
        candidate.posterior,
        (*stages, *error, _context_step(finding, text, context), *masked, share),
        tables + (() if candidate.cause is Cause.PINYIN else align(typed, text).tables()),
        _notes(finding, candidate),
    )


@functools.lru_cache(maxsize=4)
def _stages(typed: str, lexicons: Sequence[Lexicon]) -> list[Step]:
    near = [one_edit_away(typed)]
    if len(typed) <= _LONGEST_SPELT_OUT:
        near.append(set().union(*map(one_edit_away, near[0]), near[0]) - {typed})
    steps: list[Step] = []
    within = msg("Strings within one edit"), msg("Strings within two edits")
    for label, strings in zip(within, near, strict=False):
        priors = {
            word: lexicon.log_priors[lexicon.rows[word]]
            for lexicon in lexicons
            for word in filter(lexicon.rows.__contains__, strings)
        }
        words = sorted(priors, key=lambda word: (-priors[word], word))
        names = ", ".join(words[:_WORDS_NAMED] + ["…"] * (len(words) > _WORDS_NAMED))
        known = (
            msg("Those in the dictionary: {words}", words=names)
            if words
            else msg("Those in the dictionary")
        )
        steps += Step(label, "", "", len(strings)), Step(known, "", "", len(words))
    return steps


def _factors(finding: Finding, candidate: Candidate) -> list[tuple[str, float, float]]:
    """Those of a score beside the error model's: each one's letter, value and power."""
    how = finding.reranking or Reranking("", 0)
    factors = (
        ("C", math.exp(candidate.log_context), finding.power),
        ("M", math.exp(candidate.log_masked), how.masked),
        ("U", math.exp(candidate.log_unmasked), how.unmasked),
    )
    return [one for one in factors if one[2]]


def _masked_steps(finding: Finding, text: str, candidate: Candidate) -> list[Step]:
    model = finding.reranking.model if finding.reranking else ""
    labels = {
        "M": msg("By {model}, with a mask in its place in the whole sentence", model=model),
        "U": msg("By the same model, with the sentence as it was typed"),
    }
    return [
        Step(labels[name], f"{name} = P({text} | sentence)", "", value)
        for name, value, _ in _factors(finding, candidate)[1:]
    ]


def _context_step(finding: Finding, text: str, value: float) -> Step:
    if finding.alone:
        return Step(msg("With no context, how common it is"), f"C = P({text})", "", value)
    space = "" if finding.kind is Kind.CHARACTER else " "
    before = space.join("<s>" if word == END else word for word in finding.before[-3:])
    after = space.join([text, *("</s>" if word == END else word for word in finding.after)])
    formula = f"C = P({after} | {before})" if before else f"C = P({after})"
    return Step(msg("How well it fits here, with what follows it"), formula, "", value)


def _notes(finding: Finding, candidate: Candidate) -> tuple[Message, ...]:
    notes = [msg("This is a noisy channel: the writer meant one thing, and an error made another.")]
    if candidate.cause is Cause.SLIP:
        notes.append(
            msg(
                "Candidates also come from further away, and from their sound. The changes were "
                "learned from real misspellings; in them, ^ and $ are the ends of the word, and ε "
                "is nothing."
            )
        )
    if any(one.cause is Cause.NONE for one in finding.candidates or ()):
        notes.append(msg("The text as it stands is a candidate too. A mark means a serious rival."))
    return tuple(notes)
