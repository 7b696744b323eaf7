"""Numbers the words. The inflections of an English word share one entry."""

import math
import re
from collections import defaultdict
from itertools import pairwise

import numpy as np
from py_rust_stemmers import SnowballStemmer

import teachers
import vocabulary
from teachers import Floats
from vocabulary import Shares

# A glossary term is taken to be at least this common, so that Chinese text is cut at it.
GLOSSARY_SHARE = 2e-5

# Below this cosine, two forms of one stem are different words: `meet` and `meeting`.
SAME_WORD = 0.78


class Entries:
    """English entries come first, then Chinese; each language with its most common word first."""

    def __init__(self, english: Shares, chinese: Shares, glossary_terms: set[str]) -> None:
        share_of = english | chinese
        share_of |= {term: max(share_of.get(term, 0), GLOSSARY_SHARE) for term in sorted(glossary_terms)}
        ordered = sorted(share_of, key=lambda word: (not word.isascii(), -share_of[word]))
        forms = [word for word in ordered if word.isascii()]
        meaning = dict(zip(forms, teachers.embed(teachers.ENGLISH, forms), strict=True))
        stem = SnowballStemmer("english").stem_word

        self.words: list[str] = []
        self.ids: dict[str, int] = {}
        """The entry of each spelling."""
        self.heads: list[int] = []
        """For each entry, the first one with its stem. Search cannot tell those apart, so relations point at heads."""
        shares: list[float] = []
        by_stem: dict[str, list[int]] = defaultdict(list)
        for word in ordered:
            kin = by_stem[word if " " in word else stem(word)]
            same = [entry for entry in kin if is_inflection(word, self.words[entry], meaning)]
            if not same:
                kin.append(len(self.words))
                self.words.append(word)
                self.heads.append(kin[0])
                shares.append(0.0)
            self.ids[word] = (same or kin[-1:])[0]
            shares[self.ids[word]] += share_of[word]

        self.stems = {root: kin[0] for root, kin in by_stem.items() if root not in self.ids}
        """The head of each stem that is no word itself, so that search needs to stem only the words that are not here."""
        self.costs = np.array([-math.log(share) for share in shares])
        self.english = range(sum(word.isascii() for word in self.words))
        self.chinese = range(len(self.english), len(self.words))
        self.chinese_costs = {self.words[entry]: self.costs[entry] for entry in self.chinese}

    def of_english(self, text: str) -> list[int]:
        words = vocabulary.english_words(text)
        return self.known(words + [" ".join(pair) for pair in pairwise(words)])

    def of_chinese(self, text: str) -> list[int]:
        return self.known(vocabulary.chinese_words(text, self.chinese_costs))

    def known(self, words: list[str]) -> list[int]:
        return [self.ids[word] for word in words if word in self.ids and word not in vocabulary.STOP_WORDS]


def is_inflection(word: str, other: str, meaning: dict[str, Floats]) -> bool:
    shorter, longer = sorted((word, other), key=len)
    if vocabulary.STOP_WORDS & {word, other}:
        return False
    return longer == shorter + "s" or bool(
        re.search("(s|ed|ing)$", longer) and meaning[word] @ meaning[other] > SAME_WORD
    )
