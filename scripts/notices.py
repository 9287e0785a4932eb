"""Writes LICENSE-THIRD-PARTY: the licences and notices of every crate that the command may contain.

Run it from the root of a clone, before packing a binary or a wheel. It needs cargo.
"""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

OUTPUT = Path("LICENSE-THIRD-PARTY")
NOTICE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")
HEAD = """\
reqclash contains the crates that are listed here, on one system or another. Their licences and notices follow.

Its carbon intensities are from Our World in Data (https://ourworldindata.org/energy), which takes them from Ember and
the Energy Institute, as copied in CodeCarbon 3.3.3. They are under https://creativecommons.org/licenses/by/4.0/.
"""


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE).stdout.decode()


def dependencies() -> list[Any]:
    """Leaves out the project's own crates, and those that only build or test it."""
    tree = cargo("tree", "--package=reqclash-cli", "--target=all", "--edges=normal", "--prefix=none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [it for it in packages if it["source"] and (it["name"], f"v{it['version']}") in used]


def notices(package: Any) -> list[str]:
    """Searches the subfolders too, which hold the licences of bundled C code."""
    files = sorted(Path(package["manifest_path"]).parent.rglob("*"))
    files = [it for it in files if it.name.lower().startswith(NOTICE_NAMES) and it.is_file() and it.suffix != ".rs"]
    return [it.read_text(encoding="utf-8", errors="replace").strip() for it in files]


def main() -> None:
    lines, holders = [HEAD], defaultdict(list)
    for package in dependencies():
        name = f"{package['name']} {package['version']}"
        credits = [package["license"], *package["authors"], package["repository"]]
        lines.append(f"{name}: {'; '.join(filter(None, credits))}")
        for text in dict.fromkeys(notices(package)):
            holders[text].append(name)
    lines += (f"\n{'=' * 120}\n{', '.join(names)}\n\n{text}" for text, names in holders.items())
    OUTPUT.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
