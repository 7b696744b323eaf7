"""Learns which words translate each other from texts in both languages, by IBM Model 1."""

import numpy as np
from scipy import sparse

from entries import Entries
from sources import Text

ROUNDS = 6

# Added to each word's count, so that a word seen once is not sure of its translation.
DOUBT = 2.0


def translations(pairs: list[tuple[list[int], list[int]]], size: int) -> sparse.csr_array:
    """The chance that the row's word, in the first text of a pair, gives the column's word in the second."""
    nothing = size
    links: list[int] = []
    target_of_link: list[int] = []
    slot = 0
    for sources, targets in pairs:
        for target in targets:
            links += [source * size + target for source in (*sources, nothing)]
            target_of_link += [slot] * (len(sources) + 1)
            slot += 1
    distinct, link = np.unique(links, return_inverse=True)
    source, slots = distinct // size, np.array(target_of_link)
    chance = np.ones(len(distinct))
    for _ in range(ROUNDS):
        counts = np.bincount(link, chance[link] / np.bincount(slots, chance[link])[slots])
        chance = counts / (np.bincount(source, counts)[source] + DOUBT)
    kept = (chance > 0.01) & (source != nothing)
    return sparse.csr_array((chance[kept], (source[kept], distinct[kept] % size)), shape=(size, size))


def both_ways(entries: Entries, texts: list[Text]) -> sparse.csr_array:
    """The chance that the row's entry is translated by the column's, from either language."""
    pairs = [(entries.of_english(text.english), entries.of_chinese(text.chinese)) for text in texts if text.chinese]
    size = len(entries.words)
    return translations(pairs, size) + translations([pair[::-1] for pair in pairs], size)
