"""Chooses the words of the lexicon, and estimates how common each is."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import jieba

import teachers
import traditional
from sources import Text

GENERAL_CHINESE_WORDS = 21_000
DICTIONARY_WORDS = 9_000
CHINESE_WORD = re.compile("[\u4e00-\u9fff]{1,4}")

STOP_WORDS = set((Path(__file__).parents[2] / "src/search/text/stop-words.txt").read_text().split())

Shares = dict[str, float]


def english_words(text: str) -> list[str]:
    return re.findall("[a-z][a-z0-9]+", text.lower())


def shares(*sources: Mapping[str, float]) -> Shares:
    """Each word's part of the sum of all counts, the most common word first."""
    counts: Shares = defaultdict(float)
    for source in sources:
        for word, count in source.items():
            counts[word] += count
    total = sum(counts.values())
    return {word: counts[word] / total for word in sorted(counts, key=lambda word: -counts[word])}


def spread(texts: list[tuple[str, list[str]]], least_origins: int) -> Shares:
    """How common each word is, for the words that several products use. No one product counts for much."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for origin, words in texts:
        for word in words:
            counts[word][origin] += 1
    return shares({w: sum(n**0.8 for n in by.values()) for w, by in counts.items() if len(by) >= least_origins})


def english(software: list[Text], dictionary: list[Text]) -> Shares:
    """Each English word with its share of running text."""
    ranked = [word for word in teachers.vocabulary_of(teachers.ENGLISH) if re.fullmatch("[a-z]{2,}", word)]
    general = shares({word: 1 / (rank + 10) for rank, word in enumerate(ranked)})
    common = shares(general, spread([(text.origin, english_words(text.english)) for text in software], 3))
    # Words in capitals are names, and a word that few senses use is too rare to ask for a tool.
    uses = Counter(word for text in dictionary for word in set(re.findall(r"\b[a-z]{3,}\b", text.english)))
    rarer = [word for word, _ in uses.most_common() if word not in common][:DICTIONARY_WORDS]
    return shares(common, dict.fromkeys(rarer, min(general.values())))


def chinese(software: list[Text]) -> Shares:
    """Each Chinese word with its share of running text."""
    entries = [line.decode().split() for line in jieba.get_dict_file()]
    # The teacher's tokens come from the web, so they add the modern words that jieba's newspapers rank low.
    modern = {token.lstrip("▁") for token in teachers.vocabulary_of(teachers.BILINGUAL)}
    counts = {
        word: int(count) * (0.1 if part in ("nr", "nrfg", "nrt", "ns") else 1)
        + 300 * (word in modern and len(word) > 1)
        for word, count, part in entries
        if CHINESE_WORD.fullmatch(word) and traditional.simplified(word) == word
    }
    general = shares(dict(list(shares(counts).items())[:GENERAL_CHINESE_WORDS]))
    cut = [
        (text.origin, list(filter(CHINESE_WORD.fullmatch, jieba.cut(traditional.simplified(text.chinese)))))
        for text in software
    ]
    return shares(general, spread(cut, 3))


def chinese_words(text: str, costs: dict[str, float]) -> list[str]:
    """The most probable words of `text`, as `src/search/text/segment.rs` finds them."""
    words: list[str] = []
    for run in re.findall("[\u4e00-\u9fff]+", text):
        best = [(0.0, 0)]
        for end in range(1, len(run) + 1):
            starts = [start for start in range(max(0, end - 4), end) if run[start:end] in costs or start == end - 1]
            best.append(min((best[start][0] + costs.get(run[start:end], 20), start) for start in starts))
        found, end = [], len(run)
        while end:
            found.append(run[best[end][1] : end])
            end = best[end][1]
        words += reversed(found)
    return words
