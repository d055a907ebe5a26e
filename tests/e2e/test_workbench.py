"""gdb, clangd, and DumpTensor's NumPy files."""

import re

import numpy as np
import pytest
from conftest import ASCSIM, call

SOURCE = """\
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void kernel(GM_ADDR x) {
  GlobalTensor<half> global;
  global.SetGlobalBuffer((__gm__ half*)x, 16);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> queue, unused;
  pipe.InitBuffer(queue, 3, 32);
  queue.EnQue(queue.AllocTensor<half>());
  LocalTensor<half> tile = queue.AllocTensor<half>();
  const bfloat16_t third = 1.0 / 3;
  DataCopy(tile, global, 16);
  Muls(tile, tile, half(2), 16);  // It races with the copy.
  const uint32_t shape[] = {2, 2};
  DumpTensor(tile, 7, 4, ShapeInfo(2, shape));
  DumpTensor(tile.ReinterpretCast<bfloat16_t>(), 7, 2);
  PipeBarrier<PIPE_ALL>();
  DataCopy(global, tile, 16);  // Both blocks write here.
  queue.FreeTensor(tile);
  queue.FreeTensor(queue.DeQue<half>());
}
int main() {
  const half values[16] = {0.1, 1, -2};
  void* x;
  aclrtSetDevice(0);
  aclrtMalloc(&x, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, sizeof(values), values, sizeof(values), ACL_MEMCPY_HOST_TO_DEVICE);
  kernel<<<2, nullptr, nullptr>>>((uint8_t*)x);
  aclrtSynchronizeDevice();
}
"""


def gdb(program, *steps, flags=()):
    commands = [word for step in steps for word in ("--ex", step)]
    env = {"DEBUGINFOD_URLS": "", "LC_ALL": "C.UTF-8"}
    done = call(ASCSIM, "gdb", program, *flags, "--batch", *commands, env=env)
    assert "Python Exception" not in done.stderr, done.stderr
    return done.stdout


def test_gdb(tmp_path):
    source = tmp_path / "a kernel.asc"
    source.write_text(SOURCE)
    names = ["tile", "global", "third", "queue", "unused"]
    shown = gdb(source, "run", *(f"print {name}" for name in names), "continue", "continue")
    stops = re.findall(r"(?s)error: .*?\[([a-z-]+)\].*?\n#\d+ [^\n]*kernel.asc:(\d+)\n", shown)
    assert stops == [("pipe-race", "14"), ("core-race", "29")], shown
    assert re.findall(r"^\$\d = (.*)", shown.replace(", 0" * 13, ""), re.M) == [
        "LocalTensor<half> of 16 in UB = {0.099976, 1, -2}",
        "GlobalTensor<half> of 16 in GM = {0.099976, 1, -2}",
        "0.334",
        "TQue<VECIN, 2> of 3 x 32 bytes: 1 enqueued, 1 held, 1 free",
        "TQue<VECIN, 2> with no buffers",
    ]
    assert "exited with code 0102" in shown

    steps = ["tbreak 'a kernel.asc':9", "run", *["step"] * 6, "continue"]
    shown = gdb(source, *steps, flags=["--check", "all=warning"])
    assert re.findall(r"^(\d+)\t", shown, re.M) == [str(line) for line in range(9, 16)], shown
    assert "exited normally" in shown
    assert "exited normally" in gdb(source, "run", flags=["--fast"])
    assert "no program called" in call(ASCSIM, "gdb", tmp_path / "absent").stderr

    gdb(source, f"set environment ASCSIM_DUMP_DIR {tmp_path}/dumps", "delete", "run")
    dumps = {path.stem: np.load(path) for path in (tmp_path / "dumps").iterdir()}
    assert sorted(dumps) == [f"kernel-desc7-block{i}-{n}" for i in range(2) for n in range(2)]
    doubled = np.float16([[0.1, 1], [-2, 0]]) * 2
    np.testing.assert_array_equal(dumps["kernel-desc7-block0-0"], doubled, strict=True)
    widened = doubled[0].view(np.uint16).astype(np.uint32) << 16
    assert (dumps["kernel-desc7-block0-1"] == widened.view(np.float32)).all()


def errors_in(source):
    done = call("clangd", f"--check={source}", "--check-lines=1", "--tweaks=", "--enable-config")
    assert "All checks completed" in done.stderr, done.stderr
    return re.findall(r"^E\[[^]]*\] (.*)", done.stderr, re.M)


@pytest.mark.parametrize("database", [False, True])
def test_clangd_reads_launches_and_finds_mistakes(tmp_path, database):
    call(ASCSIM, "new", tmp_path / "relu", check=True)
    source = tmp_path / "relu" / "kernel" / "relu_kernel.asc"
    source.write_text(source.read_text() + "void f() { relu_custom<<<1, 0, nullptr>>>(); }\n")
    if database:
        command = f"bisheng --npu-arch=dav-2201 -mllvm -cce-aicore-long-call -x asc -c {source}"
        entry = f'[{{"directory": "{tmp_path}", "file": "{source}", "command": "{command}"}}]'
        (tmp_path / "relu" / "compile_commands.json").write_text(entry)
    (error,) = errors_in(source)
    assert "too few arguments to function call, expected 4" in error


def test_clangd_settings_keep_the_users_own(tmp_path):
    settings = tmp_path / ".clangd"
    settings.write_text("CompileFlags:\n  Add: [-DMINE=1]")
    call(ASCSIM, "clangd", "-DOLD", cwd=tmp_path, check=True)
    call(ASCSIM, "clangd", tmp_path, "--soc", "Ascend310P3", "-D", 'TEXT="a: #b"', check=True)
    source = tmp_path / "k.asc"
    source.write_text(
        "static_assert(MINE && sizeof(TEXT) == 6 && sizeof(half) == 2 && __NPU_ARCH__ == 2002);"
    )
    assert errors_in(source) == [] and "OLD" not in settings.read_text()
