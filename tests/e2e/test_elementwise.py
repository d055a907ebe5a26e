"""What each chip has and lacks of the element-wise operations, and the page that lists it."""

import re

import pytest
from conftest import ASCSIM, ROOT, call

PROLOGUE = """#include "kernel_operator.h"
#include "acl/acl.h"
using namespace AscendC;
template <typename T> __aicore__ LocalTensor<T> t(int slot = 0) {
  return LocalTensor<T>(TPosition::VECCALC, 256 * slot, 256 / sizeof(T));
}
"""
REFUSED = {
    "Ascend910B1": {
        "Add(t<bfloat16_t>(), t<bfloat16_t>(), t<bfloat16_t>(), 8)": (
            "Add does not support bfloat16_t"
        ),
        "Exp(t<int32_t>(), t<int32_t>(), 8)": "Exp does not support int32_t",
        "Subs(t<float>(), t<float>(), 1.0f, 8)": "Subs does not support float",
        "And(t<int32_t>(), t<int32_t>(), t<int32_t>(), 8, 1, {})": "And does not support int32_t",
        "MulCast(t<float>(), t<half>(), t<half>(), 8)": "MulCast does not support half to float",
        "Axpy(t<half>(), t<float>(), 1.0f, 8)": "Axpy does not support float to half",
    },
    "Ascend910A": {
        "Maxs(t<half>(), t<half>(), half(1), 8)": "Maxs does not support half",
        "Relu(t<float>(), t<float>(), 8)": "Relu does not support float",
        "SetDeqScale(half(1))": "SetDeqScale is not supported",
        "SetSaturationFlag<SaturationMode::CAST>(true)": (
            "SetSaturationFlag or GetSaturationFlag is not supported"
        ),
    },
}


@pytest.mark.parametrize("soc", REFUSED)
def test_each_missing_operation_is_one_error_that_names_the_chip(tmp_path, soc):
    source = tmp_path / "refused.asc"
    source.write_text(PROLOGUE + "void f() {\n" + ";\n".join(REFUSED[soc]) + ";\n}\n")
    done = call(ASCSIM, "cc", "--soc", soc, "-c", source, "-o", tmp_path / "refused.o")
    errors = re.findall(r"error: (.*)", done.stderr)
    assert done.returncode != 0 and len(errors) == len(REFUSED[soc]), done.stderr
    for message in REFUSED[soc].values():
        assert sum(f"{message} on {soc} (dav-" in error for error in errors) == 1, message


WARNED = {
    "Cast(t<bfloat16_t>(), t<half>(), RoundMode::CAST_RINT, 8)": (
        "Cast does not support half to bfloat16_t"
    ),
    "Cast(t<float>(), t<int8_t>(), RoundMode::CAST_NONE, 8)": (
        "Cast does not support int8_t to float"
    ),
    "Cast(t<float>(), t<uint32_t>(), RoundMode::CAST_NONE, 8)": (
        "Cast does not support uint32_t to float"
    ),
    "Compares(t<uint8_t>(), t<int16_t>(), int16_t(1), CMPMODE::EQ, 128)": (
        "Compares does not support int16_t"
    ),
    "Select(t<int32_t>(), t<uint8_t>(), t<int32_t>(), 0, SELMODE(1), 8)": (
        "Select does not support int32_t"
    ),
    "SetAtomicAdd<int64_t>()": "SetAtomicAdd does not support int64_t",
    "Tanh(t<int32_t>(), t<int32_t>(1), 8)": "Tanh does not support int32_t",
}


@pytest.mark.parametrize("compiler", ["g++", "clang++-14"])
def test_a_type_that_the_vendor_checks_late_is_a_warning_and_then_a_finding(tmp_path, compiler):
    source = tmp_path / "warned.asc"
    main = """int main(int argc, char**) {
      aclInit(nullptr); aclrtSetDevice(0);
      kernel<<<1, nullptr, nullptr>>>(argc > 1);
      return aclrtSynchronizeDevice();
    }"""
    kernel = "__global__ __aicore__ void kernel(bool reached) { if (!reached) return;\n"
    source.write_text(PROLOGUE + kernel + ";\n".join(WARNED) + ";\n}\n" + main)
    program = tmp_path / "warned"
    built = call(
        ASCSIM, "cc", "-Werror", source, "-o", program, env={"ASCSIM_CXX": compiler}, check=True
    )
    assert len(re.findall("warning: .* so it must never run", built.stderr)) == len(WARNED)
    assert "error" not in call(program, check=True).stderr
    reached = call(program, "reached")
    assert reached.returncode == 66
    for line, message in enumerate(WARNED.values(), PROLOGUE.count("\n") + 2):
        assert f"warned.asc:{line}: error: {message} on " in reached.stderr


def test_what_only_the_310b_has(tmp_path):
    source = tmp_path / "only.asc"
    source.write_text(
        PROLOGUE
        + """
__global__ __aicore__ void kernel() {
  auto a = t<int16_t>(0), b = t<int16_t>(1);
  Duplicate(a, int16_t(-300), 128);
  Abs(b, a, 128);
  MulAddDst(b, a, a, 128);
  Compares(t<uint8_t>(2), a.ReinterpretCast<uint16_t>(), uint16_t(5), CMPMODE::GT, 3, 1, {});
  Duplicate(t<int32_t>(3), 2049, 8);
  Cast(t<half>(4), t<int32_t>(3), RoundMode::CAST_NONE, 8);
  AscendC::printf("%d %d %f\\n",
                  b.GetValue(127), t<uint8_t>(2).GetValue(0), t<half>(4).GetValue(7));
}
int main() {
  aclrtSetDevice(0);
  kernel<<<1, nullptr, nullptr>>>();
  return aclrtSynchronizeDevice();
}
"""
    )
    done = call(ASCSIM, "run", "--soc", "Ascend310B1", source)
    wrapped = (300 * 300 + 300) % 65536
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{wrapped} 7 2048.000000\n", "")


def test_the_api_page_is_current():
    done = call(ROOT / "scripts" / "api_docs.sh", "--check")
    assert done.returncode == 0, f"run scripts/api_docs.sh\n{done.stdout}{done.stderr}"
