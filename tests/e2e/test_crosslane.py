"""Cross-lane operations that only other chips have, and the compile errors of those that lack them.

tests/exec covers what the default chip has."""

import re

import numpy as np
import pytest
from conftest import ASCSIM, call, findings_in

SLOT = 2048

# Runs each call on the same sources, and appends its destination to the output file.
PROGRAM = """
#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
constexpr uint32_t kSlot = %(slot)d, kCalls = %(count)d;
template <typename T> __aicore__ LocalTensor<T> Slot(uint32_t slot) {
  return {TPosition::VECCALC, slot * kSlot, kSlot / uint32_t{sizeof(T)}};
}
__global__ __aicore__ void calls(GM_ADDR memory) {
  GlobalTensor<uint8_t> global;
  global.SetGlobalBuffer(memory);
  const LocalTensor<uint8_t> all(TPosition::VECCALC, 0, (3 + kCalls) * kSlot);
  DataCopy(all, global, (3 + kCalls) * kSlot);
  PipeBarrier<PIPE_ALL>();
  const auto x = Slot<half>(0);
  const auto offsets = Slot<uint32_t>(1);
  const auto tmp = Slot<half>(2);
  uint32_t slot = 3;
  %(calls)s
  PipeBarrier<PIPE_ALL>();
  DataCopy(global, all[3 * kSlot], kCalls * kSlot);
}
int main() {
  static uint8_t bytes[(3 + kCalls) * kSlot];
  if (fread(bytes, kSlot, 2, fopen("in", "rb")) != 2) return 1;
  void* memory = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(&memory, sizeof(bytes), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, sizeof(bytes), bytes, sizeof(bytes), ACL_MEMCPY_HOST_TO_DEVICE);
  calls<<<1, nullptr, nullptr>>>(static_cast<uint8_t*>(memory));
  aclrtSynchronizeDevice();
  aclrtMemcpy(bytes, sizeof(bytes), memory, kCalls * kSlot, ACL_MEMCPY_DEVICE_TO_HOST);
  fwrite(bytes, kSlot, kCalls, fopen("out", "wb"));
}
"""

RANDOM = np.random.default_rng(4)
X = (RANDOM.integers(-300, 300, SLOT // 2) / 7).astype(np.float16)
PLACES = RANDOM.permutation(SLOT // 4).astype(np.uint32)


def check(folder, soc, cases, rules=()):
    """`cases` maps C++ that writes `y` to the start of the expected `y`; the rest must stay 0."""
    calls = "\n".join(f"{{ const auto y = Slot<half>(slot++); {code}; }}" for code in cases)
    (folder / "calls.asc").write_text(PROGRAM % {"slot": SLOT, "count": len(cases), "calls": calls})
    (folder / "in").write_bytes(X.tobytes() + (PLACES * 2).tobytes())
    call(ASCSIM, "cc", "--soc", soc, "-O0", "calls.asc", "-o", "calls", cwd=folder, check=True)
    for fast in "10":
        done = call("./calls", cwd=folder, env={"ASCSIM_FAST": fast, "ASCSIM_REPORT": "report"})
        slots = np.fromfile(folder / "out", np.uint8).reshape(-1, SLOT)
        for (code, expected), slot in zip(cases.items(), slots):
            assert slot.tobytes() == expected.tobytes().ljust(SLOT, b"\0"), code
    found = [finding["rule"] for finding in findings_in(folder / "report")]
    assert found == list(rules), done.stderr


def scattered(values, places):
    result = np.zeros(SLOT // values.itemsize, values.dtype)
    result[places] = values
    return result


def pairwise_sum(values):
    while len(values) > 1:
        values = np.pad(values, (0, len(values) % 2))
        values = values[::2] + values[1::2]
    return values


def by_score(proposals):
    return proposals[np.argsort(-proposals[:, 4], kind="stable")]


def test_calls_of_the_310p(tmp_path):
    blocks = X[:64].reshape(4, 16)
    mirrored = blocks[:, ::-1]
    zeros = np.zeros((4, 1), np.float16)
    proposals = X[:512].reshape(64, 8)
    sorted_by_16 = np.concatenate([by_score(group) for group in np.split(proposals, 4)])
    bits = np.unpackbits(X.view(np.uint8), bitorder="little").astype(bool)
    merge = (
        "RpSort16(tmp, x, 4); const uint16_t lengths[] = {16, 16, 16, 16};"
        "MrgSort4(y, {tmp, tmp[128], tmp[256], tmp[384]}, {lengths, false, 15, 1})"
    )
    # Its counter mode counts the elements of all repeats together.
    keep = "uint64_t n; GatherMask(y, x, x.ReinterpretCast<uint16_t>(), true, 150, {1, 9, 8, 1}, n)"
    cases = {
        "Scatter(y, x, offsets, 6, 300)": scattered(X[:300], PLACES[:300] + 3),
        "Scatter(y, x, offsets, 0, 5, 2, 1)": scattered(
            X[np.r_[0:5, 16:21]], PLACES[np.r_[0:5, 128:133]]
        ),
        "VectorPadding(y, x, 0, false, 64)": np.repeat(blocks[:, 0], 16),
        "VectorPadding(y, x, 0, true, 20)": np.repeat(blocks[:, 15], 16)[:20],
        "VectorPadding(y, x, 1, true, 64)": mirrored,
        "VectorPadding(y, x, 2, false, 64)": np.c_[zeros, mirrored[:, :-1]],
        "VectorPadding(y, x, 2, true, 16, 4, {1, 1, 1, 1})": np.c_[mirrored[:, 1:], zeros],
        "ProposalConcat(y, x, 2, 5)": scattered(X[:32], np.arange(32) * 8 + 5),
        "ProposalExtract(y, x, 3, 1)": proposals[:48, 1],
        "RpSort16(y, x, 4)": sorted_by_16,
        merge: by_score(proposals),
        keep: X[:150][bits[np.r_[0:128, 256:278]]],
        "ReduceSum(y, x, tmp, 900)": pairwise_sum(X[:900]),
    }
    check(tmp_path, "Ascend310P3", cases)


def test_calls_of_the_310b(tmp_path):
    data = X.view(np.uint8)
    operands = "y.ReinterpretCast<uint8_t>(), x.ReinterpretCast<uint8_t>(), offsets"
    twice = "Duplicate(tmp, half(0), 16); Scatter(y, tmp, tmp.ReinterpretCast<uint32_t>(), 0, 2)"
    cases = {
        f"Gather({operands}, 1, 300)": data[PLACES[:300] * 2 + 1],
        f"Scatter({operands}, 1, 300)": scattered(data[:300], PLACES[:300] * 2 + 1),
        twice: np.zeros(1, np.uint8),
    }
    check(tmp_path, "Ascend310B1", cases, ["bad-parameter"])


REFUSED = {
    "Ascend910B1": {
        "ReduceSum(i, i, i, 8)": "ReduceSum does not support int32_t",
        "BlockReduceMax(i, i, 1, 8, 1, 1, 8)": "ReduceDataBlock does not support int32_t",
        "Scatter(f, f, u, 0, 8)": "Scatter does not support float",
        "Transpose(f, f)": "Transpose does not support float",
        "RpSort16(f, f, 1)": "RpSort16 does not support float",
        "Copy(f, f, 8)": "Copy has no count form",
    },
    "Ascend910A": {
        "ReduceMax(f, f, f, 8)": "ReduceMax does not support float",
        "Gather(f, f, u, 0, 8)": "Gather does not support float",
        "Sort32(f, f, u, 1)": "Sort32 does not support float",
    },
}


@pytest.mark.parametrize("soc", REFUSED)
def test_what_a_chip_lacks_is_one_error_each(tmp_path, soc):
    source = tmp_path / "refused.asc"
    source.write_text(
        '#include "kernel_operator.h"\nusing namespace AscendC;\n'
        "void Calls(LocalTensor<float> f, LocalTensor<int32_t> i, LocalTensor<uint32_t> u) {\n"
        + "".join(f"  {code};\n" for code in REFUSED[soc])
        + "}\n"
    )
    done = call(ASCSIM, "cc", "--soc", soc, "-c", source, cwd=tmp_path)
    errors = re.findall(r"error: .*", done.stderr)
    assert len(errors) == len(REFUSED[soc]), done.stderr
    for message in REFUSED[soc].values():
        assert any(f"{message} on {soc}" in error for error in errors), done.stderr
