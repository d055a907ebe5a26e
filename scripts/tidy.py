"""Usage: tidy.py BUILD_DIR [FOLDER...]

Runs clang-tidy on every C++ and Ascend C source, or on those under the given folders.

Most of clang-tidy's time goes on library headers, so related sources are checked as one translation
unit. A group whose names collide is halved until they do not.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List

ROOT = Path(__file__).resolve().parents[1]
LAUNCH = re.compile(r"<<<(.*?)>>>", re.S)
INCLUDE = re.compile(r'^#include ([<"])(.*)[>"]', re.M)
PYTORCH = re.compile(r"^#include <(ATen|c10|torch)/", re.M)
PRECOMPILED = re.compile(r"-Winvalid-pch -include \S+cmake_pch\.hxx")
MAIN = re.compile(r"^int(32_t)? main\(", re.M)
PROGRAM_FLAGS = [
    "-std=gnu++17",
    "-Wno-c++11-narrowing",
    "-DASCSIM_DEVICE_LANGUAGE",
    f"-I{ROOT}/include",
    "-include",
    "ascsim/prelude.h",
]


@dataclass
class Group:
    sources: List[Path]
    flags: List[str]


def built_groups(build: Path) -> List[Group]:
    """One for each of the project's own CMake targets."""
    targets: Dict[str, Group] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(PRECOMPILED.sub("", entry["command"]))
        target = words[words.index("-o") + 1].split(".dir/")[0]
        flags = words[1 : words.index("-o")] + ["-DHWY_COMPILE_ONLY_STATIC"]
        if build not in Path(entry["file"]).parents:
            targets.setdefault(target, Group([], flags)).sources.append(Path(entry["file"]))
    return list(targets.values())


def program_groups(built: List[Group], mirror: Path) -> List[Group]:
    """The sources that ascsim itself compiles, as copies in which launches are plain calls."""
    known = {source for group in built for source in group.sources}
    listed = subprocess.check_output(["git", "ls-files", "*.asc", "*.cpp", "*.h"], cwd=ROOT)
    groups: Dict[Path, Group] = {}
    for name in map(Path, listed.decode().splitlines()):
        if ROOT / name in known or name.parts[0] in ("include", "src"):
            continue
        text = LAUNCH.sub(lambda launch: "\n" * launch[1].count("\n"), (ROOT / name).read_text())
        (mirror / name).parent.mkdir(parents=True, exist_ok=True)
        (mirror / name).write_text(text)
        # PyTorch is optional, and each pass over its headers would take a minute.
        if name.suffix == ".h" or PYTORCH.search(text):
            continue
        # A folder's compile_flags.txt adds flags, and makes it a group of its own.
        special = [path for path in name.parents if (ROOT / path / "compile_flags.txt").exists()]
        key = special[0] if special else Path(*name.parent.parts[:2])
        extra = (ROOT / key / "compile_flags.txt").read_text().split() if special else []
        group = groups.setdefault(key, Group([], PROGRAM_FLAGS + extra))
        group.sources.append(mirror / name)
        for folder in list(name.parents)[:-1]:
            group.flags += [f"-I{mirror / folder}", f"-I{mirror / folder / 'include'}"]
    return list(groups.values())


def unit_of(sources: List[Path]) -> str:
    """Each program goes in a namespace of its own, after the headers that it needs."""
    lines = []
    for index, source in enumerate(sources):
        text = source.read_text()
        line = f'#include "{source}"  // NOLINT'
        if len(sources) > 1 and MAIN.search(text):
            for quote, header in INCLUDE.findall(text):
                beside = source.parent / header
                lines.append(f'#include "{beside if quote != "<" and beside.exists() else header}"')
            line = f"namespace program{index} {{\n{line}\n}}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def check(group: Group, scratch: Path) -> str:
    """What clang-tidy objects to."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=scratch) as unit:
        unit.write(unit_of(group.sources))
        unit.flush()
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit.name]
        done = subprocess.run([*command, "--", *group.flags], capture_output=True, text=True)
    if done.returncode == 0:
        return ""
    middle = len(group.sources) // 2
    errors = re.findall(r"^.*\[clang-diagnostic-error\]$", done.stdout, re.M)
    if middle == 0 or not errors:
        return done.stdout or done.stderr
    print(f"note: halving a group, since {errors[0]}", file=sys.stderr)
    halves = (group.sources[:middle], group.sources[middle:])
    return "".join(check(Group(half, group.flags), scratch) for half in halves)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        groups = built_groups(Path(sys.argv[1]).resolve())
        groups += program_groups(groups, scratch)
        wanted = {root / folder for folder in sys.argv[2:] for root in (ROOT, scratch)}
        for group in groups if wanted else []:
            group.sources = [source for source in group.sources if wanted & set(source.parents)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            reports = pool.map(lambda each: check(each, scratch), (g for g in groups if g.sources))
            complaints = "".join(reports).replace(f"{scratch}/", "")
    sys.exit(complaints or 0)


if __name__ == "__main__":
    main()
