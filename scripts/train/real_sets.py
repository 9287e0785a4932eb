#!/usr/bin/env python3
"""Writes the real documents that are reserved for fitting as sets for `reqclash-tune`.

    scripts/train/real_sets.py DOCUMENTS FOLDER

One of the texts that were written for each anchor is added to its document. The labels are those of
benchmark/training, and all other pairs count as neutral.
"""

import argparse
import csv
import random
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import pairs

SEED = 1


def write(path: Path, header: list[str], rows: Iterable[tuple[str, ...]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def write_set(folder: Path, texts: dict[str, str], labelled: list[pairs.Pair], chance: random.Random) -> None:
    rows = {name: (name, "", text) for name, text in texts.items()}
    gold = [(it.anchor.id, it.other.id, it.label) for it in labelled if it.other.id]
    # A set has no place for a lead.
    written = [it for it in labelled if not (it.other.id or it.anchor.lead or it.other.lead)]
    for anchor, group in groupby(written, key=lambda it: it.anchor):
        pair, name = chance.choice(list(group)), f"added-{len(rows)}"
        rows[anchor.id] = (anchor.id, anchor.heading, anchor.text)
        rows[name] = (name, pair.other.heading, pair.other.text)
        gold.append((anchor.id, name, pair.label))
    write(folder / "requirements.csv", ["id", "section", "text"], rows.values())
    write(folder / "gold.csv", ["a", "b", "label"], gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    chance = random.Random(SEED)
    for source in pairs.sources("tuning"):
        name, texts = source["document"], pairs.document(args.documents, source)
        files = sorted(pairs.TRAINING.glob(f"*/{name}.jsonl"))
        labelled = [pair for path in files for pair in pairs.read(path, texts)]
        write_set(args.folder / "labelled" / name, texts, labelled, chance)


if __name__ == "__main__":
    main()
