"""Faults in plain code, exit codes, and the forms that findings take."""

import os
import pty
import subprocess

import pytest
from conftest import ASCSIM, call, findings_in

RAW = """#include <cstdlib>
#include <vector>
#include "acl/acl.h"
#include "kernel_operator.h"
__attribute__((noinline)) __aicore__ int Recurse(volatile int* depth) {
  volatile int frame[256] = {*depth + 1};
  return frame[0] < 0 ? 0 : Recurse(frame) + frame[1];
}
__global__ void kernel(__gm__ int* p, int what, int zero) {
  if (what == 1) p[5000] = 1;
  if (what == 2) p[1] = 7;
  if (what == 3) AscendC::printf("%d", what / zero);
  if (what == 4) p[2] = Recurse(&zero);
  if (what == 5) while (AscendC::ReadGmByPassDCache(p) == 0) {}
  if (what == 6) AscendC::SetFlag<AscendC::HardEvent::V_S>(0);
  AscendC::GlobalTensor<int> flag;
  flag.SetGlobalBuffer(p);
  if (what == 7) while (flag.GetValue(0) == 0) {}
  if (what == 8) flag.SetValue(0, 1);
}
int main(int, char** argv) {
  std::vector<int> host(16);
  int* device = nullptr;
  aclrtSetDevice(0);
  aclrtMalloc((void**)&device, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(device, 64, 0, 64);
  const int what = std::atoi(argv[1]);
  kernel<<<1, nullptr, nullptr>>>(what == 2 ? host.data() : device, what, 0);
  aclrtSynchronizeStream(nullptr);
  return host[1] + std::atoi(argv[2]);
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = tmp_path_factory.mktemp("raw") / "raw.asc"
    source.write_text(RAW)
    call(ASCSIM, "cc", "--cce-no-dcache-flush", source, "-o", source.with_suffix(""), check=True)
    return source.with_suffix("")


@pytest.mark.parametrize(
    "what, rule, lines",
    [
        (1, "out-of-bounds", [10]),
        (2, "host-pointer", [11, 28]),
        (3, "bad-parameter", [12]),
        (4, "buffer-overflow", None),
        (5, "deadlock", [14]),
        (7, "deadlock", [18]),
    ],
)
@pytest.mark.parametrize("fast", "01")
def test_faults_in_plain_code_neither_crash_nor_hang(program, tmp_path, what, rule, lines, fast):
    if what == 3 and os.uname().machine != "x86_64":
        pytest.skip("only x86 traps on a division by zero")
    report = tmp_path / "report.json"
    done = call(program, what, 0, env={"ASCSIM_REPORT": str(report), "ASCSIM_FAST": fast})
    (finding,) = findings_in(report)
    assert (done.returncode, finding["rule"], finding["kernel"]) == (66, rule, "kernel")
    assert lines is None or [site["line"] for site in finding["sites"]] == lines


def test_an_unflushed_store_is_reported_when_the_compiler_adds_no_flush(program):
    assert "[host-race]" in call(program, 8, 0).stderr


@pytest.mark.parametrize(
    "own_code, env, code, says",
    [
        (0, {}, 66, "error: flag V_S 0"),
        (3, {}, 3, "1 error, 0 warnings"),
        (0, {"ASCSIM_CHECKS": "event-mismatch=warning@raw.asc"}, 0, "warning: flag V_S 0"),
        (0, {"ASCSIM_CHECKS": "event-mismatch=loud"}, 2, "'loud' is not a level"),
        (0, {"ASCSIM_THREADS": "many"}, 2, "ASCSIM_THREADS"),
        (0, {"ASCSIM_SOC": "Ascend310P3"}, 2, "compiled for dav-2201"),
        (0, {"ASCSIM_REPORT": "/no/such/folder/report.json"}, 2, "cannot write /no/such"),
    ],
)
def test_exit_codes(program, own_code, env, code, says):
    done = call(program, 6, own_code, env=env)
    assert done.returncode == code
    assert says in done.stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_is_for_terminals(program, no_color):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([program, "6", "0"], stderr=theirs, env=environment)
    assert (b"\033[1;31merror:" in os.read(ours, 4096)) == (no_color == "")
    assert "\033" not in call(program, 6, 0).stderr


def test_a_refused_launch_is_the_last_error(tmp_path):
    (tmp_path / "none.asc").write_text(
        """#include <cstdio>
        #include "acl/acl.h"
        __global__ void kernel() {}
        int main() {
          aclrtSetDevice(0);
          kernel<<<0, nullptr, nullptr>>>();
          std::printf("%d", aclrtGetLastError(ACL_RT_THREAD_LEVEL));
        }"""
    )
    done = call(ASCSIM, "run", "none.asc", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (66, "107000")


FAR = """#include "acl/acl.h"
#include "kernel_operator.h"
__global__ void kernel(GM_ADDR device, int64_t offset) {
  volatile char frame[512] = {};
  AscendC::GlobalTensor<uint8_t> gm;
  gm.SetGlobalBuffer(device + offset);
  gm.SetValue(0, frame[offset % 2]);
}
int main() {
  uint8_t *host, *device;
  aclrtSetDevice(0);
  aclrtMallocHost((void**)&host, 4096);
  aclrtMalloc((void**)&device, 4096, ACL_MEM_MALLOC_HUGE_FIRST);
  if (host < device) return 77;
  for (int launch = 0; launch < 2; ++launch)
    kernel<<<2, nullptr, nullptr>>>(device, host - device + 64);
}
"""


@pytest.mark.parametrize("flags", [[], ["-fsanitize=address"]])
def test_an_overrun_into_host_memory_is_out_of_bounds(tmp_path, flags):
    (tmp_path / "far.asc").write_text(FAR)
    call(ASCSIM, "cc", *flags, "far.asc", "-o", "far", cwd=tmp_path, check=True)
    report = tmp_path / "report.json"
    done = call(tmp_path / "far", env={"ASCSIM_REPORT": str(report)})
    if done.returncode == 77:
        pytest.skip("this system put the host's allocation below the device's")
    assert done.returncode == 66 and "AddressSanitizer" not in done.stderr, done.stderr
    assert [finding["rule"] for finding in findings_in(report)] == ["out-of-bounds"]
