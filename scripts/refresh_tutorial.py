"""Runs the tutorial, and rewrites the code and the output that its pages quote.

In docs/tutorial.md:

- A cpp or python block follows `<!-- FILE | FIRST | LAST -->`. It quotes FILE from the first line
  that holds FIRST to the next line that holds LAST and is indented no deeper.
- A console block's `$` lines run in a copy of examples/tutorial, and must succeed.
- A diff block edits the file that its `---` line names, for the next console block only. That
  block's last command must then fail.

The Chinese page gets the same blocks, in the same order. The picture images/tutorial-N.png shows
the timeline of the profile in out/N.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENGLISH = ROOT / "docs/tutorial.md"
CHINESE = ROOT / "docs/tutorial.zh.md"
BLOCK = re.compile(
    r"^(?:<!-- (?P<source>[^\n]*) -->\n)?```(?P<kind>\w+)\n(?P<body>.*?)^```$", re.M | re.S
)
PICTURE = re.compile(r"images/tutorial-([\w-]+)\.png")
ONLY_THE_TIMELINE = """<style>
body { visibility: hidden; }
#timeline { visibility: visible; position: absolute; inset: 0; height: 100px; max-height: none;
            background: #fff; }
</style></head>"""


class TutorialError(Exception):
    """The page no longer fits the programs, in a way that rewriting it cannot mend."""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


class Reader:
    """Does what the page tells its reader to do, in a folder of its own."""

    def __init__(self, ascsim: Path, scratch: Path) -> None:
        self.folder = shutil.copytree(ROOT / "examples", scratch / "examples") / "tutorial"
        self.originals: dict[Path, str] = {}
        path = [str(ascsim.parent), str(Path(sys.executable).parent), os.environ["PATH"]]
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("ASCSIM_")}
        self.environment.update(PATH=os.pathsep.join(path), LC_ALL="C.UTF-8")

    def quote(self, source: str) -> str:
        name, first, last = source.split(" | ")
        quoted: list[str] = []
        for line in (self.folder / name).read_text().splitlines(keepends=True):
            if quoted or first in line:
                quoted.append(line)
                if last in line and indent_of(line) <= indent_of(quoted[0]):
                    return textwrap.dedent("".join(quoted))
        raise TutorialError(f"{name} has no lines from '{first}' to '{last}'")

    def edit(self, diff: str) -> None:
        header, *lines = diff.splitlines(keepends=True)
        file = self.folder / header.removeprefix("---").strip()
        before = "".join(line[1:] for line in lines if not line.startswith("+"))
        after = "".join(line[1:] for line in lines if not line.startswith("-"))
        text = file.read_text()
        if text.count(before) != 1:
            raise TutorialError(f"this edit does not fit exactly one place:\n{diff}")
        self.originals.setdefault(file, text)
        file.write_text(text.replace(before, after))

    def run(self, transcript: str) -> str:
        commands = re.findall(r"^\$ (.*)$", transcript, re.M)
        shown = ""
        for number, command in enumerate(commands, 1):
            # Line buffering interleaves stdout and stderr as a terminal does.
            done = subprocess.run(
                ["stdbuf", "-oL", "bash", "-o", "pipefail", "-c", command],
                cwd=self.folder,
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=300,
            )
            should_fail = bool(self.originals) and number == len(commands)
            if (done.returncode != 0) != should_fail:
                raise TutorialError(f"`{command}` exited {done.returncode}:\n{done.stdout}")
            shown += f"$ {command}\n{done.stdout}"
        while self.originals:
            file, text = self.originals.popitem()
            file.write_text(text)
        return shown

    def refresh(self, block: re.Match[str]) -> str:
        body = block["body"]
        if block["source"]:
            body = self.quote(block["source"])
        elif block["kind"] == "console":
            body = self.run(body)
        elif block["kind"] == "diff":
            self.edit(body)
        elif block["kind"] in ("cpp", "python"):
            raise TutorialError(f"this code names no source:\n{body}")
        return block.string[block.start() : block.start("body")] + body + "```"


def refreshed_pages(reader: Reader) -> dict[Path, str]:
    english = BLOCK.sub(reader.refresh, ENGLISH.read_text("utf-8"))
    chinese = CHINESE.read_text("utf-8")
    blocks = list(BLOCK.finditer(english))
    if [block["kind"] for block in blocks] != [block["kind"] for block in BLOCK.finditer(chinese)]:
        raise TutorialError(f"{CHINESE.name} and {ENGLISH.name} do not have the same blocks")
    return {ENGLISH: english, CHINESE: BLOCK.sub(lambda _: blocks.pop(0)[0], chinese)}


def take_picture(report: Path, picture: Path) -> None:
    cropped = report.with_name("timeline.html")
    cropped.write_text(report.read_text("utf-8").replace("</head>", ONLY_THE_TIMELINE, 1), "utf-8")
    # Without --kiosk, unseen toolbars take up most of so low a window.
    flags = ["--headless", "--kiosk", "--hide-scrollbars", "--window-size=800,100"]
    flags += [f"--user-data-dir={report.parent / 'browser'}", f"--screenshot={picture}"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root otherwise.
    subprocess.run(["chromium", *flags, str(cropped)], check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--ascsim", type=Path, default=ROOT / "build/bin/ascsim")
    parser.add_argument("--pictures", action="store_true", help="also retake them, with chromium")
    options = parser.parse_args()
    if not options.ascsim.is_file():
        parser.error(f"{options.ascsim} does not exist: build it first")
    if options.pictures and shutil.which("chromium") is None:
        parser.error("--pictures needs chromium")
    with tempfile.TemporaryDirectory() as scratch:
        reader = Reader(options.ascsim.resolve(), Path(scratch))
        try:
            pages = refreshed_pages(reader)
        except TutorialError as error:
            sys.exit(str(error))
        for page, text in pages.items():
            page.write_text(text, "utf-8")
        if options.pictures:
            for image in PICTURE.finditer(pages[ENGLISH]):
                report = reader.folder / "out" / image[1] / "report.html"
                take_picture(report, ENGLISH.parent / image[0])


if __name__ == "__main__":
    main()
