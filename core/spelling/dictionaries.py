"""The English word list: Hunspell's en_US with its affixes, and British spellings."""

import re
from collections.abc import Iterator
from pathlib import Path

from core.progress import Progress
from core.text.samples import package_folder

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
    )
]
_OTHER_BRITISH = """aeroplane aeroplanes ageing aluminium amongst annexe artefact artefacts cheque
    cheques cosy despatch despatched draught draughts encyclopaedia enquire enquired enquires
    enquiries enquiring enquiry gaol gaoler grey greyer greyish greys jewellery judgement
    judgements kerb leant learnt manoeuvre manoeuvred manoeuvres manoeuvring moustache plough
    ploughed ploughing ploughs practise practised practises practising pyjamas specialities
    speciality spelt spilt spoilt storey storeys sulphur titbit tyre tyres whilst whisky
    woollen"""
_LATIN = "al et facto hoc posteriori priori situ vitro vivo"


def hunspell_words(stem: Path, progress: Progress) -> Iterator[tuple[str, bool]]:
    """Each form in a Hunspell dictionary, and whether it may be suggested."""
    from spylls.hunspell import Dictionary

    dictionary = Dictionary.from_files(str(stem))
    affixes = dictionary.aff
    for done, entry in enumerate(dictionary.dic.words):
        progress.update(done / len(dictionary.dic.words))
        if entry.flags & {affixes.ONLYINCOMPOUND, affixes.FORBIDDENWORD}:
            continue
        forms = [(entry.stem, True)]  # with whether a prefix may join it
        for flag in entry.flags:
            forms += [
                (entry.stem.removesuffix(suffix.strip) + suffix.add, suffix.crossproduct)
                for suffix in affixes.SFX.get(flag, ())
                if suffix.cond_regexp.search(entry.stem)
            ]
        prefixed = [
            prefix.add + form.removeprefix(prefix.strip)
            for flag in entry.flags
            for prefix in affixes.PFX.get(flag, ())
            for form, joins in (forms if prefix.crossproduct else forms[:1])
            if joins and prefix.cond_regexp.search(form)
        ]
        for form in (*(form for form, _ in forms), *prefixed):
            yield form, affixes.NOSUGGEST not in entry.flags


def english_words(listed: list[str], progress: Progress) -> dict[str, bool]:
    """Each accepted word, and whether it may be suggested.

    `listed` is a list that has British forms, but typos too, so it is never taken on trust.
    """
    stem = package_folder("spylls") / "hunspell" / "data" / "en" / "en_US"
    words = dict(sorted(hunspell_words(stem, progress), reverse=True))
    for word in listed:
        if word not in words and word.title() not in words:
            americans = {word}
            for pattern, american in _BRITISH:
                americans |= {pattern.sub(american, form) for form in americans}
            if found := [words[form] for form in americans if form in words]:
                words[word] = all(found)
    return words | dict.fromkeys([*_OTHER_BRITISH.split(), *_LATIN.split()], True)
