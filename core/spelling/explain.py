"""Why a correction ranks as it does, stage by stage."""

import functools
import math
from collections.abc import Sequence

from core.explanation import Explanation, Step, Table, working
from core.lm.protocol import END
from core.messages import Message, msg
from core.spelling.distance import align, one_edit_away
from core.spelling.findings import Candidate, Cause, Finding, Kind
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
    total, powers = sum(math.exp(finding.powers.score(one)) for one in all_), finding.powers
    factors = {"T": (channel, powers.channel), "C": (context, powers.context)}
    steps = [*stages, *error, _context_step(finding, text, context)]
    if finding.reranker:
        factors["M"] = math.exp(candidate.log_masked), powers.masked
        label = msg("By {model}, with a mask in its place", model=finding.reranker)
        steps.append(Step(label, f"M = P({text} | both sides)", "", factors["M"][0]))
    formula = " × ".join(name + f"^{power}" * (power != 1) for name, (_, power) in factors.items())
    product = " × ".join(
        working("{}" if power == 1 else "({})^{}", value, power)
        for value, power in factors.values()
    )
    share = Step(
        msg("The posterior: its share of the scores of all {count} candidates", count=len(all_)),
        f"{formula} / Σ",
        working(product + " / {}", total) if total else "",
        candidate.posterior,
    )
    rows = tuple(
        (
            finding.text_of(one),
            math.exp(one.log_channel),
            math.exp(one.log_masked if finding.reranker else one.log_context),
            one.posterior,
        )
        for one in all_[:_ROWS]
    )
    chosen = [(all_.index(candidate), column) for column in range(4)]
    headers = msg("Word"), "T", "M" if finding.reranker else "C", msg("Posterior")
    tables = (Table(msg("The best candidates"), headers, rows, tuple(chosen)),)
    return Explanation(
        msg("“{word}” for “{typed}”", word=text, typed=finding.word),
        candidate.posterior,
        (*steps, share),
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
