"""Reads the labelled pairs of benchmark/training, and fills in the text of the real documents."""

import csv
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

TRAINING = Path(__file__).resolve().parents[2] / "benchmark" / "training"
LABELS = ["neutral", "conflict", "mismatch", "duplicate"]


@dataclass(frozen=True)
class Text:
    """A requirement in its context. `id` is empty unless the text is from a real document."""

    text: str
    heading: str = ""
    lead: str = ""
    id: str = ""

    def beside(self, other: "Text") -> str:
        """What the model reads. Context that both texts share is left out, as in the judge's `model_input.rs`."""
        heading = f"[{self.heading}] " if self.heading and self.heading != other.heading else ""
        lead = f"{self.lead} >> " if self.lead and self.lead != other.lead else ""
        return " ".join(f"{heading}{lead}{self.text}".split())


@dataclass(frozen=True)
class Pair:
    anchor: Text
    other: Text
    label: str


def sources(use: str) -> list[dict[str, str]]:
    with (TRAINING / "sources.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if row["use"] == use]


def document(folder: Path, source: dict[str, str]) -> dict[str, str]:
    """The text of each requirement of a real document, by id."""
    path = folder / f"{source['document']}.csv"
    if hashlib.sha256(path.read_bytes()).hexdigest() != source["sha256"]:
        raise SystemExit(f"{path} is not the extract that sources.csv names")
    with path.open(newline="", encoding="utf-8") as file:
        return {row["id"]: row["text"] for row in csv.DictReader(file)}


def read(path: Path, texts: dict[str, str]) -> Iterator[Pair]:
    def text(entry: dict[str, Any]) -> Text:
        words = entry["text"] if "text" in entry else texts[entry["id"]]
        return Text(words, entry.get("heading", ""), entry.get("lead", ""), entry.get("id", ""))

    def other(anchor: Text, entry: dict[str, Any]) -> Text:
        if "edits" not in entry:
            return text(entry)
        original = text(entry) if "id" in entry else anchor
        words = original.text
        for phrase, replacement in entry["edits"]:
            words = words.replace(phrase, replacement, 1)
        context = {key: entry[key] for key in ("heading", "lead") if key in entry}
        return replace(original, text=words, id="", **context)

    for line in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        anchor = text(line)
        for entry in line["others"]:
            yield Pair(anchor, other(anchor, entry), entry["label"])


def load(folders: list[str], documents: Path, use: str = "training") -> list[Pair]:
    """The pairs in some folders of benchmark/training. A file that is no real document's is for training."""
    real = {source["document"]: document(documents, source) for source in sources(use)}
    reserved = {source["document"] for other in ("tuning", "held-out") for source in sources(other)}
    paths = [path for folder in folders for path in sorted((TRAINING / folder).glob("*.jsonl"))]
    wanted = [path for path in paths if path.stem in real or (use == "training" and path.stem not in reserved)]
    return [pair for path in wanted for pair in read(path, real.get(path.stem, {}))]
