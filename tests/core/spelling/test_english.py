import dataclasses

import pytest

from core.ngram.settings import NgramSettings
from core.ngram.train import train
from core.progress import Progress
from core.spelling.explain import explain
from core.spelling.findings import Kind, apply
from core.spelling.prediction import autocorrection, predict
from core.spelling.speller import Speller, terms_of
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up


def found(speller, text, suffix=""):
    return speller.correct(speller.check(text, Progress(), suffix), Progress())


def fixed(speller, text):
    return apply(text, found(speller, text))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "We shouldn’t call it 'soup'.",
        "The mason mixed the mortar.",
        "Her neighbour travelled to the theatre to apologise; my neighbor did not.",
        "Ask Obama or Nadella about NASA's GPUs, in a café.",
        "See https://exampel.example/pth or jsmth@exampel.example on getUsrName(), /usr/lib.",
        "On the 3rd, 1,200 of us read 今天天气真不错 and Привет.",
        "THE DOG'S BONE",
        "A kind-hearted, good-natured man in a grey coat came to enquire.",
        "Lee et al. wrote of pre-war life, vis-a-vis nothin' at all; they shouldn't've.",
        "Mail jo+tagg@x.example, or see www.exampel.example/a-bcd-efg for a sen-\ntence.",
        "She had had enough, and said that that was an honest view of a university.",
        "Let a and b be numbers; plan A is an MRI, at an hour or a one-off rate.",
    ],
)
def test_right_text_is_left_alone(speller, text):
    assert found(speller, text) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Wait, the kettel costs $14.50!", "Wait, the kettle costs $14.50!"),
        ("Gardn", "Garden"),
        ("gardn", "garden"),
        ("THis is it", "This is it"),
        ("GARDN", "GARDEN"),
        ("An aple, an aple, a pearr.", "An apple, an apple, a pear."),
        ("🌵🌵 a smal pot\r\n", "🌵🌵 a small pot\r\n"),
        ("It’s true, I dont know", "It’s true, I don’t know"),
        ("It’s true.\n\nI dont know", "It’s true.\n\nI don’t know"),
        ("we flew to america", "we flew to America"),
        ("thanks alot", "thanks a lot"),
        ("she ranintothe room", "she ran into the room"),
        ("a beau tiful day", "a beautiful day"),
        ("打开 windwo 页面", "打开 window 页面"),
        ("a peice of cake", "a piece of cake"),
        ("war and peice", "war and peace"),
    ],
)
def test_corrections(speller, typed, meant):
    assert fixed(speller, typed) == meant


@pytest.mark.parametrize(
    ("text", "typed", "meant"),
    [
        ("I think their is a problem.", "their", "there"),
        ("They lost there way home.", "there", "their"),
        ("He came home form the war.", "form", "from"),
        ("I don't want to loose my job.", "loose", "lose"),
        ("This is better then that.", "then", "than"),
        ("Its a good day.", "Its", "It's"),
        ("I want to by a new car.", "by", "buy"),
        ("She ate a apple.", "a", "an"),
        ("An camel drank.", "An", "A"),
        ("We went to the the market.", "the the", "the"),
        ("We walked for many hours until we came at last to the\nthe market.", "the\nthe", "the"),
        ("We can go to gether now.", "to gether", "together"),
        ("He did it him self.", "him self", "himself"),
    ],
)
def test_real_words_that_are_wrong_in_context(speller, text, typed, meant):
    assert [(one.word, one.fix) for one in found(speller, text)] == [(typed, meant)]


def test_only_a_near_certain_blue_mark_is_applied(speller):
    text = "She ate a apple. This is better then that."
    assert [one.safe for one in found(speller, text)] == [True, False]
    assert fixed(speller, text) == text.replace("a apple", "an apple")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "---\ntitel: Hullo\n---\n\nA **kettel** [boils](pth/too.md) `impotr x`."),
        (
            ".md",
            "```\nimpotr nmpy\n\nthe the\n```\nThe _kettel_ <spn clas=x>boils</spn>&nbsp;[@smth].",
        ),
        (".md", "The kettel boils:\n\n    impotr nmpy\n"),
        (
            ".tex",
            "\\documentclass{artcl}\n\\usepackage{amsmth}\n\\begin{document}\nThe \\emph{kettel}",
        ),
        (
            ".tex",
            "The kettel~\\citep[p.~3]{smth99,jnes} in \\ref{fig:kttl} has $ ab = cdx $. % a commnt",
        ),
        (
            "",
            "\\begin{align*}\nabx &= cdy\n\n\\end{align*}\n"
            "Schr\\\"odinger's kettel \\(xyz\\), $$abq$$",
        ),
        ("", "Line one\\\\[2mm]\nThe kettel <!-- boils.\n\\[ xq \\]"),
        (".md", "- An item\n\n    with a kettel."),
        ("", "It costs $5, and the kettel costs $7."),
    ],
)
def test_markup_is_skipped_and_its_prose_is_not(speller, suffix, text):
    assert [one.word for one in found(speller, text, suffix)] == ["kettel"]


def test_no_correction_reaches_across_markup(speller):
    assert found(speller, "It is the *the* of a `x` apple, him **self**.") == []


def test_a_term_that_the_list_lacks_is_marked_but_not_replaced(speller):
    assert [one.safe for one in found(speller, "a triadic chord")] == [False]


@pytest.mark.parametrize(
    "text",
    [
        "We met David Bisbal, Honoratus and von Bismarck at SSTL, near Eileanan, for tteokbokki.",
        "Kaelen smiled. Elara laughed. The tokenizer has lemmatization and stdout, de facto.",
        "hello \xadworld, a \xad b, 今天\xad天气, inter\xad\nesting, and 'tis so",
        "It is inter-\r\nesting and won-\r\nderful.\r\n",
        "It is un**believ**able, [w]hich isn´t so, didn‘t matter and doesn`t count.",
        "\\begin{figure}[htbp]\\bibitem{smth} <code>impotr x</code> \\cmidrule(lr){2-3} the $n$th"
        "\n\n````\n```\nimpotr\n```\n````",
    ],
)
def test_fixing_leaves_names_markup_and_parts_of_words(speller, text):
    assert fixed(speller, text) == text


def test_places_are_right_in_a_text_with_carriage_returns(speller):
    text = "---\r\ntitel: x\r\n---\r\nThe kettel is on the\r\nthe fire.\r\n\r\n    cd usr\r\n"
    assert [text[f.start : f.end] for f in found(speller, text, ".md")] == ["kettel", "the\r\nthe"]


def test_candidates_come_by_sound_from_far_away(speller):
    assert [one.fix for one in found(speller, "a fizzishun")] == ["physician"]


def test_nonsense_is_flagged_with_no_suggestion(speller):
    (finding,) = found(speller, "qzvxkwpjqzvxkwpjqzvx")
    assert (finding.suggestions, finding.safe) == ([], False)
    assert explain(speller, finding, None).steps[1].value == 0


@pytest.mark.parametrize("source", ["corpus", "model"])
@pytest.mark.parametrize("typos", [1, 3])
def test_a_corpus_teaches_its_terms_and_not_its_typos(speller, source, typos):
    text = "We receive the zymograph daily. " * 200 + "We recieve it. A zymograpf broke. " * typos
    corpus = corpus_of(text)
    known = (
        terms_of(corpus, Progress())
        if source == "corpus"
        else train(corpus, NgramSettings(), Progress())
    )
    taught = dataclasses.replace(speller, **{source: known})
    assert (
        fixed(taught, "We recieve a zymograph, not a zymograpf.")
        == "We receive a zymograph, not a zymograph."
    )
    assert predict(taught, "the zymo").rest == "graph"


def test_a_small_model_does_no_harm_to_ordinary_text(speller):
    small = train(
        corpus_of("The peace of their form. A peace of them. " * 20), NgramSettings(), Progress()
    )
    text = "I ate a peice of cake. It came from there, and there is more."
    assert fixed(dataclasses.replace(speller, model=small), text) == text.replace("peice", "piece")


def test_the_personal_dictionary_is_accepted_and_suggested(speller):
    mine = dataclasses.replace(speller, personal=("frobnitz",))
    assert fixed(mine, "Frobnitz’s frobnitz and a frobnits") == "Frobnitz’s frobnitz and a frobnitz"


@pytest.mark.parametrize(
    "text",
    [
        "I recieve it",
        "gardn",
        "in america",
        "alot of",
        "the fizzishun came",
        "I think their is",
        "a apple",
        "to the the end",
    ],
)
def test_explanations_give_the_posteriors(speller, text):
    (finding,) = found(speller, text)
    assert sum(one.posterior for one in finding.candidates) == pytest.approx(1)
    for candidate in finding.suggestions:
        assert_adds_up(explain(speller, finding, candidate), candidate.posterior)


def test_an_explanation_shows_the_stages_and_the_table(speller):
    (finding,) = found(speller, "I need somthing")
    explanation = explain(speller, finding, finding.suggestions[0])
    # Norvig counts 442 and 90,902 for this string, with the string itself among them.
    assert [step.value for step in explanation.steps[:3]] == [441, 2, 90_901]
    assert "something, soothing" in str(explanation.steps[1].label)
    assert explanation.tables[1].rows[-1][-1] == 1


def test_the_general_models_are_normalised(speller):
    for model, _ in speller.english.predictors:
        for context in ([], ["of"], ["narwhal"], ["zzz"]):
            total = model.distribution(model.advance(model.start(), context)).sum()
            assert total == pytest.approx(1, rel=0.01)


def test_the_speech_model_is_read_as_its_own_library_reads_it(speller):
    import math

    import pocketsphinx

    theirs = pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))
    ours = speller.english.members[0].model
    for a, b, c in map(str.split, ["one of the", "war and peace", "zebra eats quickly"]):
        score = ours.score(ours.advance(ours.start(), [a, b]), [[c]])[0]
        assert score == pytest.approx(theirs.prob([c, b, a]) * math.log(1.0001), abs=1e-3)


def test_text_in_view_comes_first_and_only_changes_are_checked(speller, monkeypatch):
    published, known, text = [], {}, "A first lnie.\nA secnd line.\nThe thrid line."
    all_ = speller.check(text, Progress(on_partial=published.append), known=known, first=(16, 20))
    assert [one.word for one in published[0]] == ["secnd"]
    assert [text[one.start : one.end] for one in all_] == ["lnie", "secnd", "thrid"]
    checked, check = [], Speller._check_batch
    monkeypatch.setattr(
        Speller, "_check_batch", lambda self, some: checked.extend(some) or check(self, some)
    )
    text = text.replace("A first lnie.", "Mended.")
    assert [text[f.start : f.end] for f in speller.check(text, Progress(), known=known)] == [
        "secnd",
        "thrid",
    ]
    assert (checked, len(known)) == (["Mended."], 3)


def test_one_long_line_is_checked_in_parts(speller):
    text = "The kettel boils. " * 700 + "x" * 9000 + " kettel"
    assert [text[one.start : one.end] for one in speller.check(text, Progress())] == [
        "kettel"
    ] * 701


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("in the United ", "States"),
        ("Thank you very mu", "ch"),
        ("It is impossi", "ble"),
        ("Hello.", None),
        ("", None),
        ("我们都很高", "兴"),
    ],
)
def test_predictions(speller, text, rest):
    prediction = predict(speller, text)
    assert (prediction and prediction.rest) == rest
    if prediction:
        assert_adds_up(prediction.explain(), prediction.explain().result)


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("I recieve", "receive"),
        ("Teh", "The"),
        ("I recieve.", "receive"),
        ("see libary.txt", None),
        ("a pearr", None),
        ("I met Recieve", None),
        ("run `a recieve", None),
        ("```\nI recieve", None),
    ],
)
def test_autocorrect_acts_only_when_it_is_sure(speller, text, fix):
    finding = autocorrection(speller, text, "", Progress())
    assert (finding and finding.fix) == fix
    assert not finding or finding.kind is Kind.NON_WORD
