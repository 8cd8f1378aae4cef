"""Case endings of Russian and Ukrainian names, and the ways that their letters are romanised."""

import re
from functools import cache

# A name's own ending, and what the other cases put in its place. The first that fits applies.
_DECLENSIONS = (
    (
        ("ий", "ый", "ой", "ій"),
        "ого ому им ым ом ая ую ой ие ые их ых ими ыми ия ию ием ии ім оя ою оем ое ія ію ієм",
    ),
    (("ая", "яя"), "ой ую ей юю ою аи ае аю аей"),
    (("а",), "ы и е у ой ою ей і ої ій о ею ам ами ах"),
    (("я",), "и е ю ей ею і ї є єю ям ями ях"),
    (("й",), "я ю ем е и єм єві ї"),
    (("ь",), "я ю ем е и ью ом еві ові і"),
    (("о",), "а у ом е ові и ой"),
    (tuple("еиуыэюі"), ""),
    (("",), "а у ом ем е ы и ым ов ам ами ах ові еві им і"),
)
_SURNAME_ENDINGS = "ой ых ыми ою ої"  # the wife and the family of Лунин
_SOFTENED = {"г": "зі", "к": "ці", "х": "сі"}  # Ольга, Ользі
# A last vowel that the other cases drop, and what they leave in its place.
_FLEETING_VOWELS = (
    ("(?:.ле[цк]|^лев|.[нср]ек)$", "ь"),  # Стрелец, Стрельца; Лев, Льва; Санёк, Санька
    (".[аеиоу]ец$", "й"),  # Коломиец, Коломийца
    ("..(?:е[цл]|ок)$", ""),  # Кравец, Кравца; Павел, Павла
)

ROMANISED = {
    letter: tuple(form.replace("-", "") for form in forms.split("/"))
    for letter, forms in zip(
        "абвгдежзийклмнопрстуфхцчшщъыьэюяіїєґў",
        (
            "a b v g/h d e/ye/yo/io zh/j z i/y y/i/j k l m n o p r s t u f kh/h/x ts/c/tz/cz ch sh "
            "shch/sch/shh/sh - y/i -/i e yu/iu/ju ya/ia/ja/a i yi/i/ji ye/ie/je g u/w".split()
        ),
        strict=True,
    )
}


@cache
def _endings(own: str, others: str) -> tuple[str, ...]:
    return (own, *others.split())


def decline(word: str) -> tuple[str, tuple[str, ...]]:
    """A folded word's stem, and every ending that it takes, its own first."""
    owns, others = next(row for row in _DECLENSIONS if word.endswith(row[0]))
    own = next(own for own in owns if word.endswith(own))
    stem = word.removesuffix(own)
    if len(stem) < 2:
        return word, ("",)
    if stem.endswith(("ов", "ев", "ин", "ын", "ін")) and not own:
        others = f"{others} {_SURNAME_ENDINGS}"
    if own == "а" and len(stem) > 3 and stem[-1] in _SOFTENED:
        return stem[:-1], (*(stem[-1] + end for end in _endings(own, others)), _SOFTENED[stem[-1]])
    if not own and (traces := [trace for end, trace in _FLEETING_VOWELS if re.search(end, stem)]):
        kept, dropped = stem[-2:], traces[0] + stem[-1]
        return stem[:-2], (kept, *(start + end for start in (kept, dropped) for end in others.split()))
    return stem, _endings(own, others)
