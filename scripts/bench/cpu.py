"""Detects the precisions that this CPU supports. Outside Linux, only f32 is assumed."""

from pathlib import Path

FLAGS = {"int8": "avx512_vnni", "bf16": "avx512_bf16"}


def precisions() -> list[str]:
    """The supported precisions, fastest first."""
    info = Path("/proc/cpuinfo")
    flags = info.read_text().split() if info.exists() else []
    return [*(name for name, flag in FLAGS.items() if flag in flags), "f32"]
