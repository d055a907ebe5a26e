"""The stand-in for torch_npu. tests/e2e/test_torch.py runs these where PyTorch is installed."""

import copy
import io
import sys
import threading
from pathlib import Path

import ascsim
import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torch_npu.testing import testcase
from torch_npu.testing.common_utils import create_common_tensor

pytestmark = pytest.mark.filterwarnings("error", "ignore:Sparse invariant checks")

# Each takes a 6 x 8 matrix, and must give on the device what it gives on the CPU.
PROGRAMS = [
    "x + x.T.T * 2 - x[0]",
    "x.T.reshape(-1)[::5]",
    "x.view(2, 3, 8).permute(2, 0, 1)[1:, :, ::2]",
    "x.unfold(1, 3, 2).sum(-1)",
    "x.expand(2, 6, 8).half()",
    "x.view(torch.int32) & 7",
    "x[1:4, 2:].mul_(3).add_(1)._base",
    "x.T[::2].copy_(torch.arange(6))._base",
    "x[:, 1].fill_(5)._base",
    "x[1:].copy_(x[:-1].clone())",
    "x.resize_(100)[:48]",
    "x.new_empty(0).set_(x.untyped_storage(), 3, (4,), (2,))",
    "torch.add(x, 1, out=x.new_empty(0))",
    "torch.nonzero(x > 0, out=x.new_empty(0, dtype=torch.int64))",
    "x[x > 0]",
    "x[torch.tensor([0, 2]), 1:]",
    "x.index_put_((x > 0,), x.new_tensor(9))",
    "torch.cat([x, x[:2]]).sort(0).indices",
    "torch.stack(torch._foreach_add([x, -x], 1))",
    "torch.where(x > 0, x, 0).cumsum(0)",
    "x @ x.T",
    "torch.view_as_real(torch.complex(x, -x).conj().resolve_conj())",
    "torch.complex(x, x).conj()",
    "F.conv2d(x[None, None], x[:2, :2][None, None])",
    "F.scaled_dot_product_attention(x[None], x[None], x[None])",
    "F.layer_norm(x.bfloat16(), [8])",
    "F.mse_loss(x, x.flip(0))",
    "F.one_hot(x.argmax(1), 8)",
    "torch.arange(5, device=x.device) + torch.tril_indices(2, 3, device=x.device).sum()",
    "torch.tensor([x.max().item(), torch.equal(x, x), len(x.unique())], device=x.device)",
    "copy.deepcopy(x[1])",
    "x[:0].sum()",
    "x.cpu().to_sparse().to(x.device).clone()",
]


@pytest.fixture(scope="module")
def kernels():
    source = Path(__file__).parents[1] / "python" / "kernels.asc"
    return ascsim.load(source, flags=["-O0", "-g0", "--no-pointer-checks"])


def line_above():
    return sys._getframe(1).f_lineno - 1


@pytest.mark.parametrize("program", PROGRAMS)
def test_operators_match_the_cpu(program):
    x = torch.randn(6, 8, generator=torch.Generator().manual_seed(1))
    names = {"torch": torch, "F": F, "copy": copy}
    result = eval(program, {**names, "x": x.npu()})
    assert result.device == torch.device("npu:0")
    torch.testing.assert_close(result.cpu(), eval(program, {**names, "x": x}))


def test_training_matches_the_cpu():
    layers = [torch.nn.Conv1d(2, 3, 2), torch.nn.BatchNorm1d(3), torch.nn.Linear(4, 1)]
    models = [torch.nn.Sequential(*layers), copy.deepcopy(torch.nn.Sequential(*layers)).npu()]
    x = torch.randn(7, 2, 5)
    for model, batch in zip(models, (x, x.npu())):
        optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
        model(batch).square().mean().backward()
        optimiser.step()
    torch.testing.assert_close(*(model.state_dict() for model in models), check_device=False)


def test_random_numbers_are_the_devices_own():
    def draw():
        torch.manual_seed(3)
        return [torch.rand(5, device="npu"), F.dropout(torch.ones(50).npu())], torch.get_rng_state()

    (first, state), (second, _) = draw(), draw()
    torch.testing.assert_close(first, second)
    assert torch.equal(state, torch.Generator().manual_seed(3).get_state())
    own = torch.Generator("npu").manual_seed(3)
    assert torch.equal(torch.rand(5, device="npu", generator=own), first[0])
    assert not torch.equal(torch.rand(5, device="npu"), first[0])


def test_everyday_calls():
    x = torch.tensor([1.5, 2]).pin_memory().to("npu", non_blocking=True)
    assert repr(x) == "tensor([1.5000, 2.0000], device='npu:0')" and x.is_npu
    assert x.cpu().pin_memory()[1:].is_pinned() and not x.cpu().is_pinned()
    saved = io.BytesIO()
    torch.save(x, saved)
    assert torch.equal(torch.load(io.BytesIO(saved.getvalue())), x)
    assert torch.npu.get_device_properties(0).vector_core_num == 48
    torch.npu.reset_peak_memory_stats()
    torch.empty(1000, device="npu")
    assert torch.npu.max_memory_allocated() == torch.npu.memory_allocated() + 4000
    thread = threading.Thread(target=x.add_, args=[1])
    thread.start()
    thread.join()
    assert x.tolist() == [2.5, 3]
    assert torch_npu.get_npu_format(create_common_tensor(["f2", 0, [1, 2, 3, 4]], 0, 1)[1]) == 0


@pytest.mark.parametrize(
    "program, message",
    [
        ("torch.ones(2).npu().dot(torch.ones(2))", "but aten::dot got 'tensor' on cpu"),
        ("torch.ones(2, device='npu:1')", "there is no npu:1"),
        ("torch.npu.set_device(1)", "there is no npu:1"),
        ("torch.empty(2**40, device='npu')", "out of memory"),
        ("torch_npu.npu_rms_norm", "npu_rms_norm is one of the vendor's built-in operators"),
        ("torch.npu.NPUGraph()", "has no NPUGraph"),
        ("torch_npu.npu_format_cast(torch.ones(2).npu(), 29)", "format 29 is one of the chip's"),
    ],
)
def test_refusals(program, message):
    with pytest.raises(RuntimeError, match=message):
        eval(program)


@pytest.mark.parametrize("order", [None, "wait_stream", "event", "synchronize"])
def test_streams_race_unless_they_are_ordered(order):
    x, side, start = torch.zeros(9).npu(), torch.npu.Stream(), torch.npu.Event(enable_timing=True)
    start.record()
    with torch.npu.stream(side):
        assert torch.npu.current_stream() == side != torch.npu.default_stream()
        x[::2].add_(1)
        end = side.record_event(torch.npu.Event(enable_timing=True))
    x[1::2].sum()
    ascsim.check()
    if order == "wait_stream":
        torch.npu.current_stream().wait_stream(side)
    elif order == "event":
        end.wait()
    elif order == "synchronize":
        side.synchronize()
    x.sum()
    line = line_above()
    torch.npu.synchronize()
    assert start.elapsed_time(end) > 0
    if order is None:
        with pytest.raises(ascsim.KernelError, match=f"test_device.py:{line}: error.*host-race"):
            ascsim.check()


def test_unwritten_data_is_followed_through_operators():
    x = torch.empty(4, 8, device="npu")
    x[:, :6] = 1
    y = (x * 2).half()
    line = line_above()
    y[:, :6].cpu(), y.T[:6].cpu(), x[1, :6].sum().item(), x[:, :6][torch.tensor([1])].cpu()
    torch.where(torch.arange(8).npu() < 6, x, 0).cpu(), x.clone().masked_fill_(x != 1, 0)
    ascsim.check()
    for reaches_the_host in (y[:, 6].cpu, y.sum().item):
        reaches_the_host()
        with pytest.warns(ascsim.KernelWarning, match=f"py:{line}: warning: data that was never"):
            ascsim.check()


def test_kernels_take_tensors_of_either_device(kernels):
    for device in ("cpu", "npu"):
        x = torch.arange(128.0, device=device)
        z = torch.empty_like(x)
        kernels.scale[2](x + 1, z, 64, True)
        assert torch.equal(z, 2 * (x + 1))
        with pytest.raises(ascsim.KernelError, match="out-of-bounds"):
            kernels.scale[3](x, z, 64, True)
    x, out = torch.arange(128.0).view(8, 16), torch.zeros(7, dtype=torch.float64)
    kernels.scale[2](x.T, x.T, 64, True)
    kernels.scalars[1](out, 0, 0, 0, 0, 0, 0, x.bfloat16()[:, 3])
    assert out[6] == 2 * 19
    with pytest.raises(ascsim.ArgumentError, match="array of bfloat16, got 256 bytes of float16"):
        kernels.scalars[1](out, 0, 0, 0, 0, 0, 0, x.half())


def test_the_test_case_can_pass_and_fail():
    case, x = testcase.TestCase(), torch.full([4], 1000.0)
    case.assertRtolEqual(x.npu(), (x + 0.05).numpy())
    case.assertRtolEqual([x.half() / 0], [x.half() / 0])
    case.assertEqual(x.npu(), x + 0.5, 1)
    for other in (x + 0.5, x[:3], x.half(), x * torch.nan, x / 0):
        with pytest.raises(AssertionError):
            case.assertRtolEqual(x, other)
    with pytest.raises(AssertionError):
        case.assertEqual(x, x + 0.5)


def test_cuda_code_can_be_sent_to_the_device():
    from torch_npu.contrib import transfer_to_npu  # noqa: F401

    made = [torch.ones(1, device="cuda:0"), torch.ones(1).cuda(), torch.ones(1).to("cuda")]
    made.append(torch.nn.Linear(1, 1).to(torch.device("cuda")).weight)
    assert all(each.is_npu for each in made) and torch.cuda.is_available()
