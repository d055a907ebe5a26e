"""The published measurements, and the model's predictions of them."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Dict, List, Tuple

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("ASCSIM_BUILD_DIR", HERE.parent / "build")).resolve()
PARAMETERS_FILE = HERE.parent / "share" / "profile" / "parameters.json"
FITTED_CHIP = "Ascend910B1"

# In the order that ascsim_replay prints them. S, MTE2 and MTE3 are those of the vector cores unless
# they say cube. A row is judged by the first that it has.
FIGURES = (
    "task_us", "slowest_cube_us", "vector_us", "cube_us", "mte1_us", "fixpipe_us",
    "scalar_us", "mte2_us", "mte3_us", "cube_scalar_us", "cube_mte2_us",
)

Parameters = Dict[str, float]
Figures = Dict[str, float]


@dataclass
class Row:
    name: str
    group: str  # The rows whose errors are summed up together.
    family: str  # The rows that are held out together.
    soc: str
    clock_mhz: int
    program: str  # "vector" or "cube": a source in kernels/, and a stage of the fit.
    arguments: List[str]
    launches: List[int]  # The published figure is this weighted sum of the program's launches.
    published: Figures
    description: str

    @property
    def judged(self) -> str:
        return next(iter(self.published))

    def error(self, predicted: Figures) -> float:
        return predicted[self.judged] / self.published[self.judged] - 1


def load_rows() -> List[Row]:
    with open(HERE / "measurements.tsv", encoding="utf-8") as file:
        return [
            Row(
                cells["id"],
                cells["set"],
                cells["family"],
                cells["soc"],
                int(cells["clock_mhz"]),
                cells["command"].split()[0],
                cells["command"].split()[1:],
                [int(weight) for weight in cells["launches"].split()],
                {figure: float(cells[figure]) for figure in FIGURES if cells[figure]},
                cells["description"],
            )
            for cells in csv.DictReader(file, delimiter="\t")
        ]


def stored_entries() -> Dict[str, Dict[str, Any]]:
    chip = json.loads(PARAMETERS_FILE.read_text())["chips"][FITTED_CHIP]
    return dict(chip["parameters"])


def store(values: Parameters) -> None:
    document = json.loads(PARAMETERS_FILE.read_text())
    for name, entry in document["chips"][FITTED_CHIP]["parameters"].items():
        entry["value"] = values[name]
    PARAMETERS_FILE.write_text(json.dumps(document, indent=2) + "\n")


def build_kernels(name: str, folder: Path) -> Path:
    program = folder / name
    source = HERE / "kernels" / f"{name}.asc"
    subprocess.run([BUILD / "bin" / "ascsim", "cc", source, "-o", program], check=True)
    return program


class Model:
    """Records each row once, in `folder`, and replays it under any parameters."""

    def __init__(self, folder: Path, rows: List[Row]) -> None:
        self._folder = folder
        self._chips = json.loads(PARAMETERS_FILE.read_text())["chips"]
        self._known: Dict[Tuple[str, str], Figures] = {}
        missing = [row for row in rows if not (folder / row.name).exists()]
        programs = {name: build_kernels(name, folder) for name in {row.program for row in missing}}
        for row in missing:
            self._record(programs[row.program], row)
        self._replayer = subprocess.Popen(
            [BUILD / "ascsim_replay"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def _record(self, program: Path, row: Row) -> None:
        draft = self._folder / f"{row.name}.draft"
        draft.mkdir()
        settings = {"ASCSIM_FAST": "1", "ASCSIM_SOC": row.soc, "ASCSIM_RECORDING": str(draft)}
        command = [str(program), *row.arguments]
        subprocess.run(command, env={**os.environ, **settings}, check=True)
        draft.rename(self._folder / row.name)

    def predict(self, row: Row, parameters: Parameters) -> Figures:
        words = " ".join(f"{name} {value}" for name, value in parameters.items())
        if (row.name, words) not in self._known:
            self._known[row.name, words] = self._replay(row, words)
        return self._known[row.name, words]

    def _replay(self, row: Row, words: str) -> Figures:
        assert self._replayer.stdin and self._replayer.stdout
        folder = json.dumps(str(self._folder / row.name), ensure_ascii=False)
        share = self._chips.get(row.soc, {}).get("hbm_share", 1)
        chip = f"clock_mhz {row.clock_mhz} hbm_share {share}"
        print(folder, chip, words, file=self._replayer.stdin, flush=True)
        numbers = [float(word) for word in self._replayer.stdout.readline().split()]
        if len(numbers) != len(FIGURES) * len(row.launches):
            raise RuntimeError(f"{row.name} does not have {len(row.launches)} launches")
        return {
            figure: sum(w * t for w, t in zip(row.launches, numbers[index::len(FIGURES)]))
            for index, figure in enumerate(FIGURES)
        }

    def close(self) -> None:
        self._replayer.communicate()
