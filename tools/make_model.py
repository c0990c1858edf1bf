#!/usr/bin/env python3
"""Counts the language model of the guess from Unicode's CLDR, and writes it to standard output.

usage: make_model.py /usr/share/unicode/cldr/common > src/probe/guess/model.bin

src/probe/guess/model.rs describes the format.
"""

import math
import re
import struct
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

# Those that one of xlat's legacy encodings was made for. English must be the first.
LOCALES = """
    en af br ca cy da de eo es et eu fi fo fr ga gd gl is it lb nl no pt se sq sv
    cs hr hu pl ro sk sl lt lv mt tr vi be bg mk ru sr uk el he he_Visual ar fa ur th
    ja ko zh zh_Hant
""".split()  # noqa: SIM905

# Languages that the model of a close one serves.
RELATIVES = {"nb": "no", "nn": "no", "bs": "hr"}

# A cost is a negative logarithm of a probability, in these parts of a nat.
STEPS_PER_NAT = 8

# In Chinese, Japanese and Korean, each of these classes acts as one letter of the pairs. A class
# is written as its first character.
CLASSES = ["一鿿", "ぁゟ", "ァヿ", "가힣", "ｦﾟ"]

# The letters that stand for the edge of a word, and for any letter that a language lacks.
EDGE, FOREIGN = " ", "?"
FOREIGN_COST = 15.0

# How much of each letter's successors is taken from the letters' own frequencies. CLDR has names
# and few sentences, so no pair may be thought impossible.
SMOOTHING = 0.02

# These matter only for a language of which CLDR has little. Each letter is taken to have been seen
# so often, and a corpus of so many letters is smoothed as much as it is trusted.
PRIOR_COUNT = 50.0
SMALL_CORPUS = 1500

# A language of which CLDR has little seems more regular than it is.
LEAST_ENTROPY = 2.6

# Prose is full of words of one letter, and CLDR's names have hardly any. Each gets this share of
# its language's words.
SHORT_WORDS = {
    "be": "аізуўя", "bg": "авеиосу", "da": "åø", "el": "ηοή", "fo": "áí", "fr": "à", "ga": "áéíó",
    "gl": "áéó", "hu": "ő", "is": "áí", "it": "è", "lt": "į", "mk": "аеиј", "no": "å", "pt": "àé",
    "ru": "авикосуя", "sr": "аиосу", "sv": "åö", "uk": "авзійуяє",
}  # fmt: skip
SHORT_WORD_SHARE = 0.004

TONES = "\u0300\u0301\u0303\u0309\u0323"

# Romanian had to do with cedillas in most code pages.
CEDILLAS = str.maketrans("șț", "şţ")

# The elements of CLDR that hold letters of patterns, and the patterns that are words all the same.
NO_WORDS = "(?i)exemplar|pattern$|format|skeleton|symbol|greatest"
PHRASES = ["unitPattern", "relativeTimePattern", "listPatternPart"]

Counts = dict[str, float]


@dataclass
class Language:
    locale: str
    # The edge, the foreign letter, and then its own.
    alphabet: list[str]
    pair_costs: dict[tuple[str, str], float]
    # What each character of a class costs on top of its class.
    character_costs: dict[str, float]
    # The mean cost of a letter or an edge in its own words.
    entropy: float


@cache
def class_of(character: str) -> str | None:
    return next(
        (first for first, last in map(tuple, CLASSES) if first <= character <= last),
        None,
    )


def letter_of(character: str) -> str:
    return class_of(character) or character


def texts(cldr: Path, locale: str) -> Iterator[str]:
    """The names and phrases of a locale, without the patterns for dates and numbers."""
    for folder in ["annotations", "main", "subdivisions"]:
        path = cldr / folder / f"{locale}.xml"
        for element in ElementTree.parse(path).iter() if path.exists() else []:
            if element.tag in PHRASES or not re.search(NO_WORDS, element.tag):
                yield element.text or ""


def exemplars(cldr: Path, locale: str) -> set[str]:
    """The letters that CLDR says a language is written with."""
    sets = ElementTree.parse(cldr / "main" / f"{locale}.xml").iter("exemplarCharacters")
    members = next(element.text or "" for element in sets if "type" not in element.attrib)
    members = re.sub(r"\\u(\w{4})", lambda found: chr(int(found[1], 16)), members)
    members = re.sub(
        r"(\w)-(\w)",
        lambda found: "".join(map(chr, range(ord(found[1]), ord(found[2]) + 1))),
        members,
    )
    return {member for member in spelled(locale, members) if is_letter(member)}


@cache
def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def spelled(locale: str, text: str) -> str:
    """A text in lower case, with the characters that a legacy encoding has for it."""
    text = unicodedata.normalize("NFC", text).replace("İ", "i").lower()
    if locale == "vi":
        return "".join(map(with_tone_apart, text))
    if locale == "fa":
        text = text.replace("ی", "ي")
    # Vowel points are rare in some texts and everywhere in others, so the guess steps over them.
    return re.sub("[\u05b0-\u05c7\u064b-\u065f\u0670\u0640]", "", text)


def with_tone_apart(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    letter = "".join(part for part in parts if part not in TONES)
    return unicodedata.normalize("NFC", letter) + "".join(part for part in parts if part in TONES)


def half_width(word: str) -> str:
    narrow = {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0xFF66, 0xFFA0)}
    return "".join(narrow.get(part, "") for part in unicodedata.normalize("NFD", word))


def words_of(cldr: Path, locale: str, letters: set[str]) -> Counts:
    """Each word with its weight. A word that is repeated counts less each time."""
    text = "".join(
        c if is_letter(c) else " " for c in spelled(locale, " ".join(texts(cldr, locale)))
    )
    if any(map(class_of, letters)):
        text = "".join(c if class_of(c) else " " for c in text)
    counts = Counter(text.split())
    alphabet = set(map(letter_of, letters))
    words = {
        word: count**0.6
        for word, count in counts.items()
        if alphabet.issuperset(map(letter_of, word))
    }
    total = sum(words.values())
    for word in SHORT_WORDS.get(locale, ""):
        add(words, word, SHORT_WORD_SHARE * total)
    for word, weight in list(words.items()):
        if locale == "ro":
            add(words, word.translate(CEDILLAS), weight)
        if locale == "vi":
            # Windows-1258 has some of the letters with a tone as one character too.
            whole = re.sub("[aeou]\u0301|[aeu]\u0300|i\u0301", compose, word)
            add(words, whole, weight)
        if locale == "ja" and all(class_of(c) == "ァ" for c in word):
            add(words, half_width(word), weight / 20)
    return words


def compose(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[0])


def add(counts: Counts, key: str, weight: float) -> None:
    counts[key] = counts.get(key, 0) + weight


def pairs_of(word: str) -> Iterable[tuple[str, str]]:
    return pairwise([EDGE, *map(letter_of, word), EDGE])


def count_pairs(words: Counts, alphabet: list[str]) -> dict[tuple[str, str], float]:
    after: dict[str, Counts] = {letter: {} for letter in alphabet}
    alone = dict.fromkeys(alphabet, PRIOR_COUNT) | {FOREIGN: 0}
    for word, weight in words.items():
        for first, second in pairs_of(word):
            add(after[first], second, weight)
            alone[second] += weight
    total = sum(alone.values())
    costs = {}
    for first, seen in after.items():
        count = sum(seen.values())
        # A letter that was seldom seen says little about the next one.
        unseen = len(seen) + 1 + (SMOOTHING + SMALL_CORPUS / total) * count
        for second in alphabet:
            share = (seen.get(second, 0) + unseen * alone[second] / total) / (count + unseen)
            costs[first, second] = FOREIGN_COST if second == FOREIGN else -math.log(share)
    return costs


def count_characters(words: Counts, common: set[str]) -> dict[str, float]:
    """A tenth of each class goes evenly to its exemplars, since CLDR's words lack many."""
    counts: Counts = {}
    for word, weight in words.items():
        for character in filter(class_of, word):
            add(counts, character, weight)
    costs = {}
    for first, _ in map(tuple, CLASSES):
        seen = {c: count for c, count in counts.items() if class_of(c) == first}
        # All syllables of Hangul are exemplars, and most are never used.
        members = seen.keys() | {c for c in common if class_of(c) == first != "가"}
        total = sum(seen.values())
        for member in members:
            share = 0.8 * seen.get(member, 0) / total + 0.2 / len(members)
            costs[member] = -math.log(share)
    return costs


def count_language(cldr: Path, locale: str) -> Language:
    source = locale.removesuffix("_Visual")
    letters = exemplars(cldr, source)
    # Names and loans bring the rest of ASCII into any language that has some of it.
    if "a" in letters:
        letters |= set("abcdefghijklmnopqrstuvwxyz")
    words = words_of(cldr, source, letters)
    if source != locale:
        # Old Hebrew files hold each line as it is shown, from left to right.
        words = {word[::-1]: weight for word, weight in words.items()}
    alphabet = [EDGE, FOREIGN, *sorted(set(map(letter_of, letters.union(*words))))]
    pair_costs = count_pairs(words, alphabet)
    character_costs = count_characters(words, letters)
    total = sum(
        weight * sum(map(pair_costs.__getitem__, pairs_of(word)))
        + weight * sum(character_costs.get(c, 0) for c in word)
        for word, weight in words.items()
    )
    entropy = total / sum(weight * (len(word) + 1) for word, weight in words.items())
    return Language(locale, alphabet, pair_costs, character_costs, max(entropy, LEAST_ENTROPY))


def codes_of(cldr: Path, locale: str) -> list[str]:
    """A language's codes in ISO 639, with those of its relatives."""
    code = locale.split("_")[0]
    codes = [
        code,
        *(other for other, served_by in RELATIVES.items() if served_by == code),
    ]
    aliases = ElementTree.parse(cldr / "supplemental/supplementalMetadata.xml").iter(
        "languageAlias"
    )
    return codes + [
        alias.attrib["type"]
        for alias in aliases
        if alias.attrib["replacement"] in codes
        and alias.attrib["reason"] in ["overlong", "bibliographic"]
    ]


def packed(costs: Iterable[float]) -> bytes:
    return bytes(min(254, round(cost * STEPS_PER_NAT)) for cost in costs)


def characters(sorted_characters: list[str]) -> bytes:
    return "".join(sorted_characters).encode("utf-16-le")


def sections(cldr: Path) -> list[bytes]:
    languages = [count_language(cldr, locale) for locale in LOCALES]
    names = "\n".join(" ".join([locale, *codes_of(cldr, locale)]) for locale in LOCALES)
    letters = sorted({letter for language in languages for letter in language.alphabet[2:]})
    places = bytes(
        language.alphabet.index(letter if letter in language.alphabet else FOREIGN)
        for letter in letters
        for language in languages
    )
    pairs = b"".join(
        packed(language.pair_costs[a, b] for a in language.alphabet for b in language.alphabet)
        for language in languages
    )
    with_classes = [language for language in languages if language.character_costs]
    assert with_classes == languages[-len(with_classes) :]
    members = sorted({member for language in with_classes for member in language.character_costs})
    member_costs = b"".join(
        packed([language.character_costs[member]])
        if member in language.character_costs
        else b"\xff"
        for member in members
        for language in with_classes
    )
    return [
        names.encode(),
        bytes(len(language.alphabet) for language in languages),
        packed(language.entropy for language in languages),
        characters(letters),
        places,
        pairs,
        characters(members),
        member_costs,
    ]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for section in sections(Path(sys.argv[1])):
        sys.stdout.buffer.write(struct.pack("<I", len(section)) + section)


if __name__ == "__main__":
    main()
