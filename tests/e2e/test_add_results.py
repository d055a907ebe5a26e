"""What the Add operator computes, on every chip, with the checker silent."""

import itertools

import numpy as np
import pytest

import add_support
from add_support import CHIPS, FLOATS, INTEGERS, REFUSED, TYPES, UFUNCS, Case
from add_support import dtype_of, promoted, random_array

operator = add_support.operator
on_every_chip = pytest.mark.parametrize("chip", CHIPS)


def types_on(chip):
    return [name for name in TYPES if name not in REFUSED[chip]]


def pairs_on(chip):
    names = types_on(chip)
    return [pair for pair in itertools.product(names, names) if promoted(*pair) in names]


def operations_for(name):
    others = {"bool": ["mul"], "complex64": ["sub"]}
    return ["add"] + others.get(name, ["sub", "mul"] + ["div"] * (name in FLOATS))


def alphas_for(name):
    if name not in INTEGERS:
        return {"bool": [0], "complex64": []}.get(name, [0.1, -3])
    limits = np.iinfo(name)
    return [0, 127, min(limits.max, 2**53 - 1), max(limits.min, 1 - 2**53)]


def special_values(name):
    dtype = dtype_of(name)
    if dtype.itemsize == 1:
        return np.arange(256, dtype=np.uint8).view(dtype)
    if name == "complex64":
        parts = special_values("float32")
        return np.stack([parts, np.roll(parts, 5)], -1).view(dtype).ravel()
    if name not in FLOATS:
        # Around each place where a carry or a sign begins.
        edges = [(1 << bit) + step for bit in (0, 8, 11, 15, 16, 31, 32, 63) for step in (-1, 0, 1)]
        bits = [sign * edge % (1 << 8 * dtype.itemsize) for edge in edges for sign in (1, -1)]
        return np.array(sorted(set(bits)), f"u{dtype.itemsize}").view(dtype)
    fraction = {"float16": 10, "float32": 23, "bfloat16": 7}[name]
    sign, normal = 1 << 8 * dtype.itemsize - 1, 1 << fraction
    infinity = sign - normal
    one = infinity >> 1 & infinity
    tie = one - (fraction + 1) * normal  # Half of the last place of 1.
    magnitudes = [0, 1, 3, normal - 1, normal, tie, tie + 1, one - 1, one, one + 1]
    magnitudes += [infinity - 1, infinity, infinity + 1, sign - 1]
    bits = magnitudes + [sign | magnitude for magnitude in magnitudes]
    return np.array(bits, f"u{dtype.itemsize}").view(dtype)


@on_every_chip
def test_every_pair_of_special_values_of_every_pair_of_types(operator, chip):
    cases = []
    for first, second in pairs_on(chip):
        x, y = special_values(first), special_values(second)
        x, y = np.repeat(x, y.size), np.tile(y, x.size)
        name = promoted(first, second)
        cases += [Case(x, y, op) for op in operations_for(name)]
        ops = itertools.cycle(["add"] if name == "bool" else ["add", "sub"])
        alphas = alphas_for(name) if first == second else alphas_for(name)[-1:]
        cases += [Case(x, y, *both) for both in zip(ops, alphas)]
    operator.check_all(cases, chip=chip)


@on_every_chip
def test_all_else_is_refused_by_name(operator, chip):
    names = TYPES + ["float64", "complex128"]
    cases, causes = [], []
    for first, second, op in itertools.product(names, names, UFUNCS):
        name = promoted(first, second)
        lacking = [each for each in (first, second, name) if each not in types_on(chip)]
        if lacking or op not in operations_for(name):
            cases.append(Case(np.zeros(1, dtype_of(first)), np.zeros(1, dtype_of(second)), op))
            causes.append([f"cannot compute in {lacking[0]}"] if lacking else [op, name])
    for case, line, words in zip(cases, operator.launch(cases, chip=chip), causes):
        assert not line.startswith("ok") and all(word in line for word in words), str(case)


@on_every_chip
def test_lengths_from_zero(operator, chip):
    generator = np.random.default_rng(1)
    lengths = [0, 1, 2, 7, 8, 9, 15, 17, 31, 32, 33, 511, 513, 4096, 4097, 48 * 512 + 1, 100003]
    cases = [
        Case(*(random_array(generator, name, length) for _ in range(2)))
        for name, length in itertools.product(one_of_each_size(chip), lengths)
    ]
    operator.check_all(cases, chip=chip)


def one_of_each_size(chip):
    return ["uint8", "float16", "float32", "int64" if "int64" in types_on(chip) else "complex64"]


@on_every_chip
def test_kinds_of_broadcast(operator, chip):
    generator = np.random.default_rng(2)
    pairs = [
        ((), ()),
        ((), (70001,)),
        ((0, 3), (3,)),
        ((4, 1), (1, 0)),
        ((513, 3), (3,)),
        ((513, 3), (513, 1)),
        ((301, 1), (1, 299)),
        ((5, 1000, 3), (5, 1, 3)),
        ((9, 8193), (8193,)),
        ((9, 8193), (9, 1)),
        ((3, 40001), (40001,)),
        ((2, 1, 3, 1, 4, 1, 5, 1), (1, 3, 1, 2, 1, 3, 1, 7)),
        ((2, 1) * 5, (1, 2) * 5),
        ((2,) * 12, (2,) * 9),
    ]
    names = itertools.cycle(name for name in types_on(chip) if name != "bool")
    cases = [
        Case(*(random_array(generator, name, shape) for shape in shapes), "sub")
        for name, shapes in zip(names, pairs + [pair[::-1] for pair in pairs])
    ]
    operator.check_all(cases, chip=chip)


@on_every_chip
def test_a_column_over_rows_of_any_length(operator, chip):
    generator = np.random.default_rng(3)
    cases = []
    for name, length in itertools.product(one_of_each_size(chip), [*range(2, 19), 33, 100, 1001]):
        rows = 20011 // length + 40
        cases.append(Case(*(random_array(generator, name, (rows, n)) for n in (length, 1))))
    operator.check_all(cases, chip=chip)


@on_every_chip
def test_kinds_of_view(operator, chip):
    generator = np.random.default_rng(4)
    cases = []
    for name in one_of_each_size(chip):
        table = random_array(generator, name, (210, 330))
        cube = table.reshape(30, 70, 33)
        views = [table.T, table[:, :301], table[:, :3], table[:3].T, table.reshape(-1, 3).T]
        views += [table[::-1], table[:, ::-1], table[::2, ::3], table.T[::-1, ::-2], table[:, 7]]
        views += [cube.T, cube.transpose(1, 0, 2), cube.transpose(0, 2, 1), cube[::-1, 5:9, ::-4]]
        views += [np.broadcast_to(table[:, 7, None], (210, 77)), np.diagonal(table)]
        views += [np.lib.stride_tricks.sliding_window_view(table[:9].ravel(), 5)]
        views += [table.ravel()[:1024].reshape((2,) * 10).T]
        for view in views:
            cases.append(Case(view, random_array(generator, name, view.shape), "sub", output="y"))
        cases += [Case(table.T, table.T), Case(table[:, 0], table.T), Case(table.T, table[:1].T)]
    operator.check_all(cases, chip=chip)


@on_every_chip
def test_full_buffers_over_many_tiles(operator, chip):
    generator = np.random.default_rng(5)
    rows = {"910B": 1500, "310P": 400, "310B": 100, "910A": 700}[chip]
    cases = []
    for name, *shapes in [
        ("float32", (rows, 1001), (rows, 1001)),
        ("int8", (rows, 1, 3), (1, 333, 3)),
        ("float16", (rows * 333, 3), (rows * 333, 1)),
        (one_of_each_size(chip)[-1], (rows, 300), (rows, 300)),
    ]:
        x, y = (random_array(generator, name, shape) for shape in shapes)
        cases += [Case(x, y), Case(x, y, "sub", None if name == "complex64" else 3)]
    x = random_array(generator, "float16", (1024, rows))
    operator.check_all(cases + [Case(x.T, x.reshape(rows, 1024))], chip=chip)


def random_shapes(generator, most_elements):
    rank = generator.choice([0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 8, 10])
    budget = most_elements ** np.sqrt(generator.random())
    shares = generator.dirichlet(np.full(rank, 1.2)) if rank else []
    full = [round(budget**share) * (generator.random() > 0.005) for share in shares]
    held_by = generator.choice(["xy", "xy", "xy", "x", "y"], rank)
    shapes = []
    for name in "xy":
        shape = [length if name in held else 1 for length, held in zip(full, held_by)]
        while shape[:1] == [1] and generator.random() < 0.5:
            del shape[0]
        shapes.append(tuple(shape))
    return shapes


def random_view(generator, name, shape):
    """Dense, or else with its axes in any order, and some of them sliced, reversed or expanded."""
    if generator.random() < 0.3 or 0 in shape or not shape:
        return random_array(generator, name, shape)
    order = generator.permutation(len(shape)) if generator.random() < 0.6 else range(len(shape))
    strides, count, first = [0] * len(shape), 1, 0
    room = 5 + 200000 / np.prod(shape)  # The memory under the view is at most so much larger.
    for axis in reversed(order):
        step = generator.choice([1, -1, 0, 2, -3, 37], p=[0.65, 0.1, 0.1, 0.05, 0.05, 0.05])
        margin = generator.choice([0, 0, 0, 1, 50])
        growth = (abs(step) * shape[axis] + margin + 1) / shape[axis]
        if growth > room:
            step, margin, growth = np.sign(step), 0, 1
        room /= max(growth, 1)
        strides[axis] = step * count
        first -= min(strides[axis], 0) * (shape[axis] - 1)
        count *= max(abs(step) * shape[axis], 1) + margin
    memory = random_array(generator, name, count)
    in_bytes = [stride * memory.itemsize for stride in strides]
    return np.lib.stride_tricks.as_strided(memory[first:], shape, in_bytes)


def random_case(generator, pairs, most_elements):
    first, second = pairs[generator.integers(len(pairs))]
    if generator.random() < 0.3:
        first = second
    name = promoted(first, second)
    op = generator.choice(operations_for(name))
    alpha = None
    if op in ("add", "sub") and alphas_for(name) and generator.random() < 0.3:
        alpha = generator.choice(alphas_for(name)).item()
    shapes = random_shapes(generator, most_elements)
    x, y = (random_view(generator, *both) for both in zip((first, second), shapes))
    outputs = ["z"] + [
        label
        for label, view in (("x", x), ("y", y))
        if (view.dtype, view.shape) == (dtype_of(name), np.broadcast_shapes(*shapes))
        and view.flags.c_contiguous
    ]
    return Case(x, y, op, alpha, generator.choice(outputs))


@on_every_chip
@pytest.mark.parametrize("fast, count", [("0", 500), ("1", 100)], ids=["checked", "fast"])
def test_random_types_shapes_and_strides(operator, chip, fast, count):
    generator = np.random.default_rng([list(CHIPS).index(chip), count])
    pairs = pairs_on(chip)
    cases = [random_case(generator, pairs, 100000) for _ in range(count)]
    operator.check_all(cases, chip=chip, env={"ASCSIM_FAST": fast})


@pytest.mark.parametrize("soc", ["Ascend910B3", "Ascend910B4", "Ascend910_9391"])
def test_other_chips_of_the_family(operator, soc):
    x = np.arange(3000 * 1001, dtype=np.int32).reshape(3000, 1001)
    operator.check(x, x[7], env={"ASCSIM_SOC": soc})


def test_alpha_is_rounded_once(operator):
    # Rounding to float32 first would make these ties, and round them down to 1.
    for name, last_place in (("float16", 2**-10), ("bfloat16", 2**-7)):
        values = special_values(name)
        operator.check(values, values[:, None], "add", 1 + last_place / 2 + 2**-40)


@on_every_chip
def test_the_launch_function_touches_nothing_outside_its_arrays(operator, chip):
    assert operator.succeed("edges", name="client", chip=chip) == "72 exact\n"


def test_the_launch_function_refuses_bad_tensors(operator):
    assert operator.succeed("refusals", name="client").splitlines() == [
        "z overlaps x without being the same array",
        "z overlaps y without being the same array",
        "z must be float32 of shape (8,)",
        "z must be float32 of shape (8,)",
        "x is a null pointer",
        "y is not aligned to the size of its elements",
        "accepted",
        "x has 1 strides for shape (2, 4)",
        "z must be dense and in C order",
        "z overlaps x without being the same array",
        "z overlaps y without being the same array",
        "z overlaps x without being the same array",
        "x reaches beyond any memory",
        "y reaches beyond any memory",
    ]
