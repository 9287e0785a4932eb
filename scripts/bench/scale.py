"""Measures how a check grows with its specification, and prints Markdown tables. It needs Linux or macOS.

cargo build --release --workspace
python3 scripts/bench/scale.py target/release --spacy PYTHON
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import child
import generate
from table import head, row, spread

GROWTH = 10
ROUNDS = 5


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    search_seconds: float
    search_cpu_seconds: float
    candidates: int
    findings: int
    conflicts: set[frozenset[str]]

    def share_of(self, planted: list[tuple[str, str]]) -> str:
        return f"{sum(frozenset(pair) in self.conflicts for pair in planted):,} of {len(planted):,}"


@dataclass(frozen=True)
class Benchmark:
    binaries: Path
    folder: Path
    warm_cache: Path | None
    judge: str

    def file(self, name: str, texts: list[str]) -> Path:
        path = self.folder / f"{name}-{len(texts)}.csv"
        generate.write(texts, path)
        return path

    def environment(self, file: Path) -> dict[str, str]:
        return {**os.environ, "REQCLASH_CACHE_DIR": str(self.warm_cache or file.with_suffix(".cache"))}

    def check(self, file: Path, retriever: str) -> Run:
        """Time and memory are those of the whole process, from reading the file to writing the report."""
        options = ["--judge", self.judge, "--retriever", retriever, "--format", "json", "--quiet"]
        done = child.run([self.binaries / "reqclash", "check", file, *options], self.environment(file))
        report = json.loads(done.output)
        search = next(stage for stage in report["footprint"]["stages"] if stage["name"] == "retrieve")
        conflicts = (it for it in report["findings"] if it["verdict"] == "conflict")
        return Run(
            seconds=done.seconds,
            cpu_seconds=done.cpu_seconds,
            megabytes=done.megabytes,
            search_seconds=search["seconds"],
            search_cpu_seconds=search["cpu_seconds"],
            candidates=report["counts"]["candidates"],
            findings=len(report["findings"]),
            conflicts={frozenset((it["a"]["text"], it["b"]["text"])) for it in conflicts},
        )

    def recall(self, file: Path) -> float:
        command = [str(self.binaries / "reqclash-tune"), "recall", str(file)]
        return float(subprocess.check_output(command, env=self.environment(file)))


FIGURES: dict[str, Callable[[Run], float]] = {
    "Time, s": lambda run: run.seconds,
    "CPU time, s": lambda run: run.cpu_seconds,
    "Time of the search, s": lambda run: run.search_seconds,
    "CPU time of the search, s": lambda run: run.search_cpu_seconds,
    "Peak memory, MB": lambda run: run.megabytes,
    "Candidates": lambda run: run.candidates,
    "Findings": lambda run: run.findings,
}


def table(title: str, sizes: Sequence[int], runs: Sequence[Run]) -> None:
    head(title, *(f"{size:,}" for size in sizes), "Growth")
    for name, figure in FIGURES.items():
        small, large = map(figure, runs)
        places = 2 if name.endswith(", s") else 0
        row(name, f"{small:,.{places}f}", f"{large:,.{places}f}", f"{large / small:.1f}" if small else "")


def varied(benchmark: Benchmark, size: int, seed: int, spacy: Path | None) -> None:
    sizes = [size // GROWTH, size]
    texts, planted = zip(*(generate.varied(size, seed) for size in sizes), strict=True)
    files = [benchmark.file("varied", it) for it in texts]
    for retriever in ["hybrid", "graph"]:
        runs = [benchmark.check(file, retriever) for file in files]
        table(f"Varied text, {retriever}", sizes, runs)
        row("Planted conflicts found", *map(Run.share_of, runs, planted), "")
        if retriever == "hybrid":
            row("Exact search's top five kept", *(f"{benchmark.recall(file):.2%}" for file in files), "")
        elif spacy:
            against_spacy(benchmark, files[1], benchmark.file("tenth", texts[1][: sizes[0]]), spacy)


def against_spacy(benchmark: Benchmark, whole: Path, tenth: Path, python: Path) -> None:
    """The two run alternately, since a shared machine's speed drifts by more than they differ."""
    parse = [python, Path(__file__).with_name("parse_with_spacy.py"), tenth]
    ratios = [
        benchmark.check(whole, "graph").cpu_seconds / float(subprocess.check_output(parse))
        for _ in range(ROUNDS)
    ]
    row(f"CPU time over spaCy's for a tenth, median of {ROUNDS}", "", spread(ratios), "")


def degenerate(benchmark: Benchmark, size: int) -> None:
    sizes = [size // GROWTH, size]
    for name, texts in [("sentence", generate.copies), ("template", generate.template)]:
        runs = [benchmark.check(benchmark.file(name, texts(size)), "hybrid") for size in sizes]
        table(f"One {name}, hybrid", sizes, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binaries", type=Path, help="the folder that holds reqclash and reqclash-tune")
    parser.add_argument("--spacy", type=Path, metavar="PYTHON", help="a Python with spaCy and en_core_web_sm")
    parser.add_argument("--cache", type=Path, help="cache embeddings here, instead of starting cold")
    parser.add_argument("--judge", choices=["rules", "cascade"], default="rules", help="the cascade takes hours")
    parser.add_argument("--size", type=int, default=100_000, help="the larger size; the smaller is a tenth")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for binary in [args.binaries / "reqclash", args.binaries / "reqclash-tune"]:
        if not binary.is_file():
            parser.error(f"there is no {binary}; run `cargo build --release --workspace`")
    if args.size < 1000:
        parser.error("--size must be at least 1000")
    print(f"{os.cpu_count()} cores, seed {args.seed}, {'a kept' if args.cache else 'a cold'} cache.")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(args.binaries, Path(folder), args.cache, args.judge)
        varied(benchmark, args.size, args.seed, args.spacy)
        degenerate(benchmark, args.size // GROWTH)


if __name__ == "__main__":
    main()
