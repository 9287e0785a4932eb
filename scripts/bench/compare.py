"""Runs reqclash and its peers alternately, on the same inputs and one thread, and prints Markdown tables.

docs/performance.md says how to set it up.
"""

import argparse
import csv
import json
import math
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import child
import cpu
import generate
from table import figure, head, row, spread

HERE = Path(__file__).parent
JUDGE = "cross-encoder/nli-deberta-v3-base"
MODELS = ["sentence-transformers/all-MiniLM-L6-v2", JUDGE]
EDITS = 10
TEXTS, PAIRS = 200, 40


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    report: Any


RunsByName = dict[str, list[Run]]


def measure_process(command: Sequence[str | Path], environment: Mapping[str, str]) -> Run:
    """Measures the whole process, with an empty cache of results."""
    with tempfile.TemporaryDirectory() as cache:
        threads = {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        done = child.run(command, {**threads, "REQCLASH_CACHE_DIR": cache, **environment})
    return Run(done.seconds, done.cpu_seconds, done.megabytes, json.loads(done.output))


def measure_work(command: Sequence[str | Path], environment: Mapping[str, str]) -> Run:
    """Uses the times that the process reports for its work, which leave out loading."""
    run = measure_process(command, environment)
    return replace(run, seconds=run.report["seconds"], cpu_seconds=run.report["cpu_seconds"])


def ratios(theirs: list[Run], ours: list[Run]) -> list[str]:
    """The peer's CPU time and memory as multiples of reqclash's, compared round by round."""
    results = list(zip(theirs, ours, strict=True))
    return [
        spread(a.cpu_seconds / b.cpu_seconds for a, b in results),
        spread(a.megabytes / b.megabytes for a, b in results),
    ]


def costs(runs: list[Run]) -> list[str]:
    megabytes = max(run.megabytes for run in runs)
    return [figure(statistics.median(run.cpu_seconds for run in runs)), f"{megabytes:,.0f}"]


def agreement(model: str, ours: Run, theirs: Run) -> str:
    both = list(zip(ours.report["outputs"], theirs.report["outputs"], strict=True))
    if model == JUDGE:
        gaps = [max(abs(x - y) for x, y in zip(a, b, strict=True)) for a, b in both]
        return f"{statistics.mean(gaps):.3f}, {max(gaps):.3f}"
    cosines = (
        sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b) for a, b in both
    )
    return f"{min(cosines):.5f}"


def quality(specification: Path, run: Run) -> str:
    """Scores the conflicts if a gold.csv lies beside the specification, and counts them if not."""
    conflicts = (it for it in run.report["findings"] if it["verdict"] == "conflict")
    found = {frozenset((it["a"]["id"], it["b"]["id"])) for it in conflicts}
    if not (labels := specification.with_name("gold.csv")).exists():
        return f"{len(found):,}"
    with labels.open(encoding="utf-8-sig", newline="") as file:
        gold = {frozenset((it["a"], it["b"])) for it in csv.DictReader(file) if it["label"] == "conflict"}
    return f"F1 {2 * len(found & gold) / (len(found) + len(gold)):.2f}"


@dataclass(frozen=True)
class Benchmark:
    binaries: Path
    specifications: list[Path]
    spacy: Path
    rounds: int
    folder: Path

    def run_interleaved(self, programs: Mapping[str, Callable[[], Run]]) -> RunsByName:
        rounds = [{name: run() for name, run in programs.items()} for _ in range(self.rounds)]
        return {name: [runs[name] for runs in rounds] for name in programs}

    def read(self, specification: Path) -> str:
        return child.run([self.binaries / "reqclash", "read", specification, "--format", "json"], {}).output

    @cached_property
    def texts(self) -> list[str]:
        requirements = (json.loads(self.read(path))["requirements"] for path in self.specifications)
        return list(dict.fromkeys(it["text"] for some in requirements for it in some))

    def inputs(self, model: str) -> Path:
        """A seeded sample of the requirements; for the judge, each with the one after it."""
        texts, path = self.texts, self.folder / f"{Path(model).name}.json"
        every: Sequence[object] = list(pairwise(texts)) if model == JUDGE else texts
        count = min(len(every), PAIRS if model == JUDGE else TEXTS)
        path.write_text(json.dumps(random.Random(1).sample(every, count)), encoding="utf-8")
        return path

    def our_model(self, model: str, environment: Mapping[str, str]) -> Run:
        return measure_work([self.binaries / "examples/throughput", model, self.inputs(model)], environment)

    def our_check(self, file: Path, environment: Mapping[str, str], *options: str) -> Run:
        return measure_process(
            [self.binaries / "reqclash", "check", file, "--format", "json", *options], environment
        )

    def models(self) -> None:
        for model in MODELS:
            self.model(model)

    def model(self, model: str) -> None:
        def peer(kind: str) -> list[str | Path]:
            return [sys.executable, HERE / "peer_model.py", kind, model, self.inputs(model)]

        child.run(peer("export"), {})
        peers = {
            "ONNX Runtime, f32": partial(measure_work, peer("onnx"), {}),
            "ONNX Runtime, int8": partial(measure_work, peer("onnx-int8"), {}),
        }
        if cpu.has("avx512_bf16"):
            peers["PyTorch, bf16"] = partial(measure_work, peer("bfloat16"), {})
        peers["PyTorch, f32, avx2"] = partial(measure_work, peer("float32"), cpu.TORCH_AVX2)
        ours = {name: partial(self.our_model, model, path) for name, path in cpu.paths().items()}
        # The first run converts the weights.
        for run in ours.values():
            run()
        results = self.run_interleaved({**ours, **peers})
        *_, our_slowest_f32 = ours
        reference, rivals = results["ONNX Runtime, f32"][0], [our_slowest_f32, *peers]

        gap = "Mean and greatest gap" if model == JUDGE else "Least cosine"
        head(f"{Path(model).name}, {reference.report['tokens']:,} tokens", "CPU s", "MB", gap, *rivals)
        for name, runs in results.items():
            against = (ratios(results[rival], runs)[0] if name in ours else "" for rival in rivals)
            row(name, *costs(runs), agreement(model, runs[0], reference), *against)

    def checks(self) -> None:
        for specification in self.specifications:
            self.check(specification)

    def check(self, file: Path) -> None:
        def first_run() -> Run:
            with tempfile.TemporaryDirectory() as empty:
                return self.our_check(file, {"HF_ASSETS_CACHE": empty})

        requirements = self.folder / "requirements.json"
        requirements.write_text(self.read(file), encoding="utf-8")
        ours: dict[str, Callable[[], Run]] = {
            f"reqclash, {name}": partial(self.our_check, file, path) for name, path in cpu.paths().items()
        }
        # The first run converts the weights.
        for run in ours.values():
            run()
        ours["reqclash, converting its weights"] = first_run
        python = partial(measure_process, [sys.executable, HERE / "peer_pipeline.py", requirements], {})
        results = self.run_interleaved({**ours, "Python": python})
        title = f"{file.parent.name}/{file.name}"
        head(title, "CPU s", "MB", "CPU of Python", "Its memory", "Model pairs", "Conflicts")
        for name, runs in results.items():
            against = ratios(results["Python"], runs) if name != "Python" else ["", ""]
            row(
                name,
                *costs(runs),
                *against,
                f"{runs[0].report['counts']['model_judged']:,}",
                quality(file, runs[0]),
            )

    def rechecks(self) -> None:
        """Of the last specification, which must be a text file. Each edit negates one requirement of the original."""
        original = self.specifications[-1]
        source, file = original.read_text(encoding="utf-8"), self.folder / original.name
        texts = (it["text"] for it in json.loads(self.read(original))["requirements"])
        edited = random.Random(1).sample([it for it in texts if " shall " in it and it in source], EDITS)

        def check(content: str, environment: Mapping[str, str]) -> float:
            file.write_text(content, encoding="utf-8")
            return self.our_check(file, environment).cpu_seconds

        def with_edit(text: str) -> str:
            return source.replace(text, text.replace(" shall ", " shall not ", 1), 1)

        head("CPU s, and share of the cold check", "Cold", "Unchanged", "Median edit", "Worst edit")
        for name, path in cpu.paths().items():
            # The first run converts the weights.
            for model in MODELS:
                self.our_model(model, path)
            with tempfile.TemporaryDirectory() as cache:
                cached = {**path, "REQCLASH_CACHE_DIR": cache}
                cold = check(source, cached)
                unchanged = statistics.median(check(source, cached) for _ in range(self.rounds))
                edits = [check(with_edit(text), cached) for text in edited]
            times = [unchanged, statistics.median(edits), max(edits)]
            row(name, figure(cold), *(f"{figure(it)}, {it / cold:.1%}" for it in times))

    def framing(self) -> None:
        def ours() -> Run:
            run = self.our_check(file, {}, "--retriever", "graph", "--judge", "rules")
            [stage] = (it for it in run.report["footprint"]["stages"] if it["name"] == "frame")
            return replace(run, cpu_seconds=stage["cpu_seconds"])

        def spacy() -> Run:
            run = measure_process([self.spacy, HERE / "parse_with_spacy.py", file], {})
            return replace(run, cpu_seconds=run.report)

        file = self.folder / "texts.csv"
        generate.write(self.texts, file)
        results = self.run_interleaved({"reqclash": ours, "spaCy": spacy})
        head(f"Framing {len(self.texts):,} requirements", "CPU s", "MB", "CPU of spaCy", "Its memory")
        row("reqclash", *costs(results["reqclash"]), *ratios(results["spaCy"], results["reqclash"]))
        row("spaCy", *costs(results["spaCy"]), "", "")

    def threads(self) -> None:
        def compare(name: str, run: Callable[[Mapping[str, str]], Run]) -> None:
            results = self.run_interleaved(
                {"one": lambda: run({}), "two": lambda: run({"RAYON_NUM_THREADS": "2"})}
            )
            both = list(zip(results["one"], results["two"], strict=True))
            speed = spread(one.seconds / two.seconds for one, two in both)
            row(name, speed, spread(two.cpu_seconds / one.cpu_seconds for one, two in both))

        head("Two threads over one", "Speed", "CPU time")
        for model in MODELS:
            compare(Path(model).name, partial(self.our_model, model))
        for file in self.specifications:
            compare(f"{file.parent.name}/{file.name}", partial(self.our_check, file))


PARTS = {
    "models": Benchmark.models,
    "checks": Benchmark.checks,
    "rechecks": Benchmark.rechecks,
    "framing": Benchmark.framing,
    "threads": Benchmark.threads,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, help="the folder that holds reqclash and examples/")
    parser.add_argument("specifications", type=Path, nargs="+", help="files that reqclash can read")
    parser.add_argument("--only", choices=PARTS, action="append", help="run only this part; may be repeated")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--spacy", type=Path, default=Path(sys.executable), help="a Python with spaCy, if this one has none"
    )
    args = parser.parse_args()
    for binary in ["reqclash", "examples/throughput"]:
        if not (args.binaries / binary).is_file():
            parser.error(f"there is no {binary}; run `cargo build --release --bins --examples`")
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    print(
        f"Medians of {args.rounds} rounds, with ranges. A peer's costs are given as multiples of the row's."
    )
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(args.binaries, args.specifications, args.spacy, args.rounds, Path(folder))
        for part in args.only or PARTS:
            PARTS[part](benchmark)


if __name__ == "__main__":
    main()
