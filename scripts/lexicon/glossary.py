"""Reads the written word lists: synonyms, definitions, and terms that must never stand in for each other."""

from itertools import permutations, product
from pathlib import Path

HERE = Path(__file__).parent


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def meanings() -> list[list[str]]:
    """The terms of each meaning, the most usual first in each language."""
    lines = [line for path in sorted((HERE / "glossary").glob("*.txt")) for line in lines_of(path)]
    groups = [[term.replace("_", " ") for term in line.split()] for line in lines]
    # A Chinese word of the lexicon has at most four characters; a longer term is matched by its parts.
    return [[term for term in group if term.isascii() or len(term) <= 4] for group in groups]


def definitions() -> dict[str, list[str]]:
    """The words that say what each product, command or abbreviation is, the most telling first."""
    lines = [line.split(": ") for line in lines_of(HERE / "definitions.txt")]
    return {term: definition.split(", ") for terms, definition in lines for term in terms.split()}


def terms() -> set[str]:
    """Every word and phrase of the meanings and definitions."""
    groups = meanings() + [[term, *definition] for term, definition in definitions().items()]
    return {word for group in groups for term in group for word in (term, *term.split())}


def opposites() -> set[tuple[str, str]]:
    sides = [[side.split() for side in line.split("|")] for line in lines_of(HERE / "opposites.txt")]
    return {pair for line in sides for one, other in permutations(line, 2) for pair in product(one, other)}
