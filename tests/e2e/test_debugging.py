"""DumpTensor and assertions."""

from conftest import ASCSIM, call

SOURCE = r"""
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void kernel(GM_ADDR x, int action) {
  GlobalTensor<half> global;
  global.SetGlobalBuffer((__gm__ half*)x);
  LocalTensor<half> local(TPosition::VECIN, 64, 16);
  DataCopy(local, global, 16);
  ASSERT(action == 0);
  assert(action != 1, "action is %d\n", action);
  ascendc_assert(action != 2);
  if (action == 3) Trap();
  const uint32_t shape[] = {2, 2};
  DumpTensor(local, 7, 3, ShapeInfo(2, shape));
  DumpAccChkPoint(global.ReinterpretCast<int16_t>(), 8, 1, 2);
  asc_dump_gm((__gm__ uint8_t*)x + 1, 9, 1);
  asc_dump_ubuf((__ubuf__ half*)local.GetPhyAddr(2), 10, 1);
#ifdef ASCENDC_CPU_DEBUG
  local.Print(2);
  local.ToFile(std::string("local.bin"));
#endif
  PrintTimeStamp(9);
}
int main(int, char** argv) {
  const half values[16] = {0.5, 1, -2};
  void* x;
  aclrtSetDevice(0);
  aclrtMalloc(&x, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, sizeof(values), values, sizeof(values), ACL_MEMCPY_HOST_TO_DEVICE);
  kernel<<<1, nullptr, nullptr>>>((uint8_t*)x, argv[1][0] - '0');
  aclrtSynchronizeDevice();
  assert(argv[1][0] != '5');
}
"""

DUMPS = """\
DumpTensor: desc=7, addr=0x40, data_type=float16, position=UB, dump_size=3
shape is [2, 2], dumpSize is 3, data is not enough.
[[0.500000,1.000000],
[-2.000000,-]]
DumpTensor: desc=8, addr=0x2, data_type=int16, position=GM, dump_size=2
[15360, -16384]
DumpTensor: desc=9, addr=0x1, data_type=uint8, position=GM, dump_size=1
[56]
DumpTensor: desc=10, addr=0x44, data_type=float16, position=UB, dump_size=1
[-2.000000]
"""


def build(folder, *flags):
    (folder / "debug.asc").write_text(SOURCE)
    call(ASCSIM, "cc", "-O0", *flags, folder / "debug.asc", "-o", folder / "debug", check=True)
    return folder / "debug"


def test_dumps_and_assertions(tmp_path):
    program = build(tmp_path)
    for fast in "01":
        assert call(program, 4, env={"ASCSIM_FAST": fast}, check=True).stdout == DUMPS
    for action, message in (
        (1, "debug.asc:11: error: assertion `action != 1' failed: action is 1 [assertion]"),
        (2, "debug.asc:12: error: assertion `action != 2' failed [assertion]"),
        (3, "debug.asc:13: error: the kernel calls Trap [assertion]"),
    ):
        done = call(program, action)
        assert (done.returncode, done.stdout) == (66, "") and message in done.stderr
    on_host = call(program, 5)
    assert on_host.returncode < 0 and "debug.asc:33: assertion" in on_host.stderr


def test_dumps_off_and_time_stamps_on(tmp_path):
    program = build(tmp_path, "-DASCENDC_DUMP=0", "-DASCENDC_TIME_STAMP_ON")
    lines = call(program, 2, check=True).stdout.splitlines()
    assert len(lines) == 1 and lines[0].startswith("descId is 9, rsv is 0, timeStamp is ")


def test_the_cpu_debugging_build(tmp_path):
    program = build(tmp_path, "-DASCENDC_CPU_DEBUG", "-DNDEBUG", "-include", "string")
    assert call(program, 0, cwd=tmp_path, check=True).stdout == DUMPS + "0000 : 0.500000 1.000000\n"
    assert (tmp_path / "local.bin").read_bytes() == bytes.fromhex("0038003c00c0") + bytes(26)
    assert "assertion `action == 0' failed" in call(program, 4, cwd=tmp_path).stderr
