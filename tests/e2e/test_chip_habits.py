"""What needs the driver or another chip: assigned members, the 310P's calls, the number modes."""

from conftest import ASCSIM, call, findings_in

SOURCE = """#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
struct Own { uint32_t blockLen : 20; };
__global__ __aicore__ void kernel(uint32_t gap) {
  LocalTensor<float> x(TPosition::VECCALC, 0, 64 * 1024);
  Duplicate(x, 3.0f, 64 * 1024);
  Own own{.blockLen = 0};
  own.blockLen = gap;
  DataCopyParams copies[1];
  copies[0].blockCount = copies[0].blockLen = 2;
  (copies + 0)->dstGap = 0, copies->srcGap = own.blockLen;
  DataCopy(x[512], x, *copies);
  Cast(x[64].ReinterpretCast<int64_t>(), x, RoundMode::CAST_RINT, 8);
  Brcb(x[256], x, 1, {1, 8});
  Reciprocal(x, x, 8);
  printf("%f %f\\n", x.GetValue(64), x.GetValue(0));
  x.GetValue(62 * 1024);
  Muls(x[8], x[8], 3e38f, 8);
}
int main() {
  aclrtSetDevice(0);
  kernel<<<1, nullptr, nullptr>>>(65537);
  aclrtSynchronizeDevice();
}
"""


def test_on_the_310p_with_both_number_modes(tmp_path):
    (tmp_path / "main.asc").write_text(SOURCE)
    flags = ["--soc", "Ascend310P3", "--coarse-math", "--trace-nan", "--report", "report.json"]
    done = call(ASCSIM, "run", *flags, "main.asc", cwd=tmp_path)
    assert done.stdout == f"3.000000 {341 / 1024:f}\n", done.stderr
    assert [
        (finding["rule"], finding["severity"], [site["line"] for site in finding["sites"]][-1])
        for finding in findings_in(tmp_path / "report.json")
    ] == [
        ("bad-parameter", "error", 12),
        ("bad-parameter", "warning", 14),
        ("uninitialized-read", "error", 15),
        ("non-finite", "warning", 19),
    ]
