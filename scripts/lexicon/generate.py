"""Regenerates `data/lexicon.bin`. `docs/search-development.md` says how to run it."""

from pathlib import Path

import alignment
import glossary
import packing
import related
import sources
import vectors
import vocabulary
from entries import Entries

OUTPUT = Path(__file__).parents[2] / "data" / "lexicon.bin"


def main() -> None:
    print("Reading the sources", flush=True)
    texts = sources.all_texts()
    software = [text for name, group in texts.items() if name != "wordnet" for text in group]
    entries = Entries(vocabulary.english(software, texts["wordnet"]), vocabulary.chinese(software), glossary.terms())

    print("Relating words", flush=True)
    relations = related.relate(entries, alignment.both_ways(entries, software))

    print("Fitting vectors", flush=True)
    lessons = software + texts["wordnet"]
    size = OUTPUT.write_bytes(packing.pack(entries, vectors.learn(entries, lessons, relations), relations))
    print(f"{OUTPUT}: {len(entries.english)} English and {len(entries.chinese)} Chinese entries, {size} bytes")


if __name__ == "__main__":
    main()
