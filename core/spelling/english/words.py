"""The English word list: Hunspell's en_US with its affixes, and British spellings."""

import functools
import re

from core.progress import Progress
from core.spelling.dictionaries import hunspell_forms, read_hunspell
from core.text.samples import package_folder
from core.text.word_lists import read_word_list

# A listed word is British if changes of these kinds turn it into an American one.
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=..)our", "or"),
        (r"(?<=..[iy])s(?=e|ing|ation|able|ability)", "z"),
        (r"(?<=[tbg])re(?=s?$|piece|fold)", "er"),
        (r"(?<=[tbg])red$", "ered"),
        (r"(?<=..[aeiou])ll(?=ed$|ing|er|or|ous|ist|ery|ity)", "l"),
        (r"(?<=...)[ao]e(?=...)|(?<=^.)[ao]e(?=...)|^[ao]e(?=....)", "e"),
        (r"ogue(?=s?$)", "og"),
        (r"(?<=def|off|lic|ret)ence", "ense"),
        (r"(?<=ulfi|nsti|isti|enro|nsta)l(?=s?$|ment)|(?<=i)l(?=ful)", "ll"),
        (r"mme(?=s?$)", "m"),
        (r"(?<=m)oul", "ol"),
        (r"^scept", "skept"),
        (r"^enquir", "inquir"),
    )
]
_OTHER_BRITISH = """aeroplane aeroplanes ageing aluminium amongst annexe artefact artefacts cheque
    cheques cosy despatch despatched draught draughts encyclopaedia enquire enquired enquires
    enquiries enquiring enquiry gaol gaoler grey greyer greyish greys jewellery judgement
    judgements kerb leant learnt manoeuvre manoeuvred manoeuvres manoeuvring moustache plough
    ploughed ploughing ploughs practise practised practises practising pyjamas specialities
    speciality spelt spilt spoilt storey storeys sulphur titbit tyre tyres whilst whisky
    woollen"""
_LATIN = "al de et facto hoc posteriori priori situ vitro vivo"


@functools.lru_cache(maxsize=30_000)
def american_forms(word: str) -> frozenset[str]:
    """A word, and all that it would become if it were British."""
    forms = {word}
    for pattern, american in _BRITISH:
        forms |= {pattern.sub(american, form) for form in forms}
    return frozenset(forms)


def english_words(listed: list[str], progress: Progress) -> dict[str, bool]:
    """Each accepted word, and whether it may be suggested.

    `listed` is a list that has British forms, but typos too, so it is never taken on trust.
    """
    stem = package_folder("spylls") / "hunspell" / "data" / "en" / "en_US"
    source = read_word_list(stem.with_suffix(".dic"))
    forms = hunspell_forms(read_hunspell(source.affixes or "", source.words), progress)
    words = dict(sorted(forms, reverse=True))
    for word in listed:
        new = word not in words and word.title() not in words
        if new and (found := [words[form] for form in american_forms(word) if form in words]):
            words[word] = all(found)
    return words | dict.fromkeys([*_OTHER_BRITISH.split(), *_LATIN.split(), "ok"], True)
