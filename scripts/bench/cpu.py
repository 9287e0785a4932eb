"""The ways in which reqclash can compute on this CPU. Outside Linux, only its default is known."""

from pathlib import Path

# The flag in /proc/cpuinfo of each instruction set, the fastest first.
FLAGS = {"avx512-vnni": "avx512_vnni", "avx-vnni": "avx_vnni", "avx512": "avx512bw", "avx2": "avx2", "dotprod": "asimddp"}
# These hold PyTorch and its libraries to AVX2. ONNX Runtime has no such setting.
TORCH_AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ONEDNN_MAX_CPU_ISA": "AVX2"}


def has(flag: str) -> bool:
    info = Path("/proc/cpuinfo")
    return info.exists() and flag in info.read_text().split()


def paths() -> dict[str, dict[str, str]]:
    """The name of each path, and the environment that selects it. The default is first, and the slowest last."""
    found = {f"int8, {name}": {"REQCLASH_INSTRUCTIONS": name} for name, flag in FLAGS.items() if has(flag)}
    found = found or {"default": {}}
    found["f32"] = {"REQCLASH_PRECISION": "f32"}
    if has("avx512bw"):
        found["f32, avx2"] = {"REQCLASH_PRECISION": "f32", "REQCLASH_INSTRUCTIONS": "avx2"}
    return found
