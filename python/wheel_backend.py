"""pip's build backend (PEP 517). It needs nothing from a package registry, so it works offline."""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = "lib/ascsim/toolkit/python/site-packages"


def _install_tree(prefix: Path) -> None:
    build = Path(os.environ.get("ASCSIM_BUILD_DIR", ROOT / "build"))
    jobs = str(len(os.sched_getaffinity(0)))
    steps: list[list[str | Path]] = [
        ["--build", build, "--target", "ascsim", "--parallel", jobs],
        ["--install", build, "--prefix", prefix, "--strip"],
    ]
    if not (build / "cmake_install.cmake").exists():
        generator = shutil.which("ninja") and not (build / "CMakeCache.txt").exists()
        steps.insert(0, ["-S", ROOT, "-B", build, *(["-GNinja"] if generator else [])])
    try:
        for step in steps:
            subprocess.run(["cmake", *step], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        lines = (ROOT / "scripts" / "packages.txt").read_text().splitlines()
        needed = " ".join(line.split()[1] for line in lines if line.startswith("build "))
        raise SystemExit(f"cannot build ascsim ({error}). On Debian it needs: {needed}") from None


def _contents(prefix: Path) -> dict[str, bytes]:
    packages = prefix / PACKAGES
    files = [*packages.glob("ascsim/**/*"), *packages.glob("ascsim-*.dist-info/*")]
    contents = {str(f.relative_to(packages)): f.read_bytes() for f in files if f.is_file()}
    tree = io.BytesIO()
    with tarfile.open(fileobj=tree, mode="w") as archive:
        archive.add(prefix, "tree")
    # See ascsim/_toolkit.py.
    name = f"ascsim/tree-{hashlib.sha256(tree.getvalue()).hexdigest()[:16]}.tar"
    return {name: tree.getvalue(), **contents}


def _record(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "tree")
        _install_tree(prefix)
        contents = _contents(prefix)
        (metadata,) = (prefix / PACKAGES).glob("ascsim-*.dist-info")
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    header = f"Wheel-Version: 1.0\nGenerator: ascsim\nRoot-Is-Purelib: false\nTag: {tag}\n"
    contents[f"{metadata.name}/WHEEL"] = header.encode()
    record = f"{metadata.name}/RECORD"
    lines = [*map(_record, contents, contents.values()), f"{record},,\n"]
    contents[record] = "".join(lines).encode()
    name = f"{metadata.stem}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, data in contents.items():
            wheel.writestr(path, data)
    return name
