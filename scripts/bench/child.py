"""Runs a command, and measures the whole process. It needs Linux or macOS."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

MAXRSS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


@dataclass(frozen=True)
class Child:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(command: Sequence[str | Path], environment: Mapping[str, str]) -> Child:
    """Exits if the command fails. Status 1 with output only means that a check has findings."""
    # A child's peak memory starts at its parent's, so the parent is a fresh and small process.
    with multiprocessing.get_context("spawn").Pool(1) as parent:
        code, errors, child = parent.apply(wait_for, (command, {**os.environ, **environment}))
    if code not in (0, 1) or not child.output:
        sys.exit(f"this failed: {' '.join(map(str, command))}\n{errors}")
    return child


def wait_for(command: Sequence[str | Path], environment: Mapping[str, str]) -> tuple[int, str, Child]:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, cpu_seconds = time.monotonic() - start, usage.ru_utime + usage.ru_stime
        output.seek(0)
        errors.seek(0)
        child = Child(seconds, cpu_seconds, usage.ru_maxrss / MAXRSS_PER_MB, output.read())
        return os.waitstatus_to_exitcode(status), errors.read(), child
