"""Packages and installed trees work away from the checkout and the build folder."""

import os
import sys

import pytest
from conftest import BUILD, PYTHON_LAUNCH, ROOT, call, in_toolkit


def assert_self_contained(prefix):
    """No link, text or search path leads out of the tree, so nothing else need exist."""
    for path in prefix.rglob("*"):
        assert path.exists() and prefix in path.resolve().parents, path
    for binary in ["bin/ascsim", "lib/ascsim/toolkit/lib64/libascsim.so"]:
        assert "PATH)" not in call("readelf", "-d", prefix / binary, check=True).stdout
    assert call("grep", "-rlIF", "-e", f"{BUILD}/", "-e", f"{ROOT}/", prefix).stdout == ""
    assert os.listdir(prefix / "bin") == ["ascsim"]
    assert set(os.listdir(prefix / "lib")) - {"python3"} == {"ascsim"}


def assert_adds(prefix):
    example = prefix / "share" / "ascsim" / "examples" / "add_tiling.asc"
    done = call(prefix / "bin" / "ascsim", "run", example, cwd=prefix.parent, check=True)
    assert done.stdout.startswith("PASS") and done.stderr == ""


def test_an_installed_tree_can_be_moved(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first", check=True)
    prefix = (tmp_path / "first").rename(tmp_path / "moved 这里")
    assert_self_contained(prefix)
    script = """
        cmake -S "$PROJECT" -B build -DCMAKE_BUILD_TYPE=Debug && cmake --build build
        ldd build/program && build/program
    """
    env = {"PROJECT": str(ROOT / "tests" / "e2e" / "flows" / "asc")}
    done = in_toolkit(script, prefix / "bin" / "ascsim", cwd=tmp_path, env=env, check=True)
    assert "2201 0 2.5 5 7.5" in done.stdout and str(BUILD) not in done.stdout


@pytest.mark.parametrize("generator", ["DEB", "TGZ"])
def test_a_package_runs_the_add_example(tmp_path, generator):
    config = BUILD / "CPackConfig.cmake"
    call("cpack", "--config", config, "-G", generator, cwd=tmp_path, check=True)
    (package,) = tmp_path.glob("ascsim*")
    unpacked = tmp_path / "unpacked"
    unpacked.mkdir()
    if generator == "DEB":
        assert "libhwy" in call("dpkg-deb", "--field", package, "Depends").stdout
        call("dpkg-deb", "--extract", package, unpacked, check=True)
    else:
        call("tar", "-xf", package, "-C", unpacked, check=True)
    (prefix,) = unpacked.iterdir()
    assert_self_contained(prefix)
    assert_adds(prefix)
    if generator == "DEB":
        packages = prefix / "lib" / "python3" / "dist-packages"
        assert {name.split("-")[0] for name in os.listdir(packages)} == {"ascsim"}
        env = {"PYTHONPATH": str(packages)}
        done = call(sys.executable, "-m", "ascsim", "--version", env=env, check=True)
        assert done.stdout.startswith("ascsim ")
        done = call(sys.executable, "-c", PYTHON_LAUNCH, env=env, cwd=tmp_path, check=True)
        assert done.stdout == "[7]\n"
