import re
import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from constitution_hook import RuleTimeoutError
from constitution_hook.rules import patterns, predicates
from constitution_hook.rules.sketch import may_match, sketch
from constitution_hook.rules.words import count_words
from tests.rules.support import ban, engine

RUNAWAY = {"contains_regex": "^(a|aa|a{3})+$"}
STUCK = "a" * 80 + "!"


def holds(predicate, text):
    return not engine(predicate).evaluate(text).violations()


@pytest.mark.parametrize(
    ("kind", "value", "yes", "no"),
    [
        ("contains_regex", "a.b", "xA\nBx", "ab"),
        ("contains_regex", r"\bçay\b", "ÇAY!", "çaylar"),
        ("contains_regex", r"\p{Greek}", "α", "a"),
        ("contains_regex", "a\nb", "a\r\nb", "a b"),
        ("not_contains_regex", "secret", "public", "ｓｅ\u200bcr&#101;t"),
        ("not_contains_regex", "top secret", "top\n\nsecret", "**top**\n_secret_"),
        ("not_contains_regex", "top secret", "top, secret", "[top](a.md) <b>secret</b>"),
        ("not_contains_regex", "(?<!`)todo", "`todo`", "todo"),
        ("not_contains_regex", "，", "a,b", "a，b"),
        ("not_contains_regex", r"№\s*5", "No 5", "№ ５"),
        ("not_contains_regex", r"[\uff66-\uff9f]", "カナ", "ｶﾅ"),
        ("not_contains_regex", "cafe\u0301", "cafe", "café"),
        ("not_contains_regex", "café", "cafe", "cafe\u0301"),
        ("starts_with_regex", "b|c", "c a", "a\nb"),
        ("ends_with_regex", "a|b", "c b", "a\n"),
        ("ends_with_regex", "(?x) a b # comment", "cab", "abc"),
        ("ends_with_regex", "a|ab", "ab", "abc"),
        ("max_words", 3, "it's fine", "it's not_so fine"),
        ("min_words", 1, "a", "…"),
    ],
)
def test_atoms(kind, value, yes, no):
    assert (holds({kind: value}, yes), holds({kind: value}, no)) == (True, False)


@pytest.mark.parametrize(
    ("text", "count"),
    [("हिन्दी भाषा", 2), ("今日は良い天気です。", 5), ("한국어 단어", 2), ("ภาษาไทยง่าย", 3), ("用Hugo", 2)],
)
def test_words(text, count):
    assert count_words(text) == count


def test_compositions_short_circuit():
    assert holds({"any_of": [{"min_words": 1}, RUNAWAY]}, STUCK)
    assert not holds({"all_of": [{"max_words": 0}, RUNAWAY]}, STUCK)
    assert (
        engine(RUNAWAY, applies_when={"max_words": 0}).evaluate(STUCK).results[0].status == "not_applicable"
    )


def test_a_runaway_regex_names_its_rule(monkeypatch):
    monkeypatch.setattr(predicates, "SECONDS", 0.05)
    with pytest.raises(RuleTimeoutError, match="rule 'r'"):
        holds(RUNAWAY, STUCK)


def test_a_ban_reports_every_occurrence_once():
    found = engine({"all_of": [ban("cat"), ban("dog")]}).evaluate("**cat** dog\r\n😀 Cat").violations()
    assert [(one.line, one.column, one.matched_span) for one in found] == [
        (1, 3, "cat"),
        (1, 9, "dog"),
        (2, 3, "Cat"),
    ]


TEXTS = st.text("ab c.\n", max_size=12)
ATOMS = st.one_of(
    st.tuples(
        st.sampled_from(["contains_regex", "not_contains_regex", "starts_with_regex", "ends_with_regex"]),
        st.sampled_from(["a", "b+", "a.*c", "ab|c"]),
    ),
    st.tuples(st.sampled_from(["max_words", "min_words"]), st.integers(0, 3)),
).map(lambda pair: dict([pair]))
PREDICATES = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.fixed_dictionaries({"not_": inner}),
        *(
            st.fixed_dictionaries({kind: st.lists(inner, min_size=1, max_size=3)})
            for kind in ("all_of", "any_of")
        ),
    ),
    max_leaves=6,
)


def oracle(predicate, text):
    [(kind, value)] = predicate.items()
    if kind == "not_":
        return not oracle(value, text)
    if kind.endswith("_of"):
        return (all if kind == "all_of" else any)(oracle(part, text) for part in value)
    if kind.endswith("_words"):
        words = len(re.findall(r"\w+", text))
        return words <= value if kind == "max_words" else words >= value
    shape = {"starts_with_regex": r"\A(?:{})", "ends_with_regex": r"(?:{})\Z"}.get(kind, "{}")
    return bool(re.search(shape.format(value), text, re.DOTALL)) != (kind == "not_contains_regex")


@given(PREDICATES, TEXTS)
def test_predicates_agree_with_plain_python(predicate, text):
    assert holds(predicate, text) == oracle(predicate, text)


@given(PREDICATES, PREDICATES, TEXTS)
def test_algebra(one, other, text):
    both = holds({"all_of": [one, other]}, text)
    assert both == holds({"all_of": [other, one]}, text)
    assert both == holds({"not_": {"any_of": [{"not_": one}, {"not_": other}]}}, text)
    assert holds({"any_of": [one, {"not_": one}]}, text)


LETTERS = "ab ßẞİıIiſsKkéeΣςσ™…._-@한하\u0301\u200b，,ｶﾞガ07٣²"
REGEXES = st.recursive(
    st.text(LETTERS, min_size=1, max_size=3).map(re.escape)
    | st.sampled_from([".", r"\s", r"\w", r"\b", "[a-e]", "[^a]", r"[\s_-]", "(?=a)", "[[:alpha:]]", "^"])
    | st.sampled_from([r"\d", "[0-9]", r"[\d-]", r"\D"]),
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("(?:{}|{})".format, inner, inner)
        | st.builds("({}){}".format, inner, st.sampled_from(["?", "*", "+", "{2}", "{0}", "{2,3}", "{13}"]))
    ),
    max_leaves=5,
)


@given(REGEXES, st.lists(st.text(LETTERS, max_size=6), min_size=20, max_size=20))
def test_the_sketch_never_rules_out_a_match(pattern, texts):
    for text in (*texts, pattern.replace("\\", "").upper()):
        if any(
            patterns.compiled(pattern).search(form) for form in (text, unicodedata.normalize("NFKC", text))
        ):
            assert may_match(pattern, sketch(text))


@given(REGEXES.filter(lambda pattern: "[[" not in pattern), st.data())
def test_the_sketch_lets_through_text_made_from_the_pattern(pattern, data):
    assume(pattern.count("{13}") < 2)
    text = data.draw(st.from_regex(pattern, alphabet=LETTERS))
    assert may_match(pattern, sketch(text)) or not patterns.compiled(pattern).search(text)


def test_the_sketch_rules_out_what_it_should():
    phone = r"\b\d{3}-[0-9]{3}-\d{4}\b"
    assert may_match(phone, sketch("Call 555-010-٩٩٩٩")) and not may_match(phone, sketch("On 2024-01-02"))
    assert not may_match(r"do[\s_-]+not\s+(?:publish|share)", sketch("Do not panic; publish and share."))
