"""What the Add operator computes, on every chip, with the checker silent."""

import numpy as np
import pytest

import add_support
from add_support import CHIPS, FLOATS, REFUSED, TYPES, dtype_of, random_array

operator = add_support.operator
on_every_chip = pytest.mark.parametrize("chip", CHIPS)


def types_on(chip):
    return [name for name in TYPES if name not in REFUSED[chip]]


def operations_for(name):
    return ["add", "sub", "mul"] + ["div"] * (name in FLOATS)


def special_values(name):
    dtype = dtype_of(name)
    if dtype.itemsize == 1:
        return np.arange(256, dtype=np.uint8).view(dtype)
    if name not in FLOATS:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return np.array([low, low + 1, -256, -2, -1, 0, 1, 2, 255, 2049, high - 1, high], dtype)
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
def test_every_pair_of_special_values(operator, chip):
    for name in types_on(chip):
        values = special_values(name)
        x, y = np.repeat(values, values.size), np.tile(values, values.size)
        for op in operations_for(name):
            operator.check(x, y, op, chip=chip)
        for op, alpha in zip(["add", "sub"], [0.1, -3] if name in FLOATS else [127, 0]):
            operator.check(x, y, op, alpha, chip=chip)


@on_every_chip
def test_lengths_from_zero(operator, chip):
    generator = np.random.default_rng(1)
    lengths = [0, 1, 2, 7, 8, 9, 15, 17, 31, 32, 33, 511, 513, 4096, 4097, 48 * 512 + 1, 100003]
    for name in ("uint8", "float16", "float32"):
        for length in lengths:
            x, y = (random_array(generator, name, length) for _ in range(2))
            operator.check(x, y, chip=chip)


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
        ((2,) * 12, (2,) * 9),
    ]
    names = types_on(chip)
    for index, shapes in enumerate(pairs + [pair[::-1] for pair in pairs]):
        x, y = (random_array(generator, names[index % len(names)], shape) for shape in shapes)
        operator.check(x, y, "sub", chip=chip)


@on_every_chip
def test_full_buffers_over_many_tiles(operator, chip):
    generator = np.random.default_rng(3)
    rows = {"910B": 1500, "310P": 400, "310B": 100, "910A": 700}[chip]
    cases = [("float32", (rows, 1001), (rows, 1001)), ("int8", (rows, 1, 3), (1, 333, 3))]
    for name, *shapes in cases:
        x, y = (random_array(generator, name, shape) for shape in shapes)
        operator.check(x, y, chip=chip)
        operator.check(x, y, "sub", 3, chip=chip)


def random_shapes(generator, most_elements):
    rank = generator.integers(0, 9)
    budget = np.exp(generator.uniform(0, np.log(most_elements)))
    shares = generator.dirichlet(np.full(rank, 0.7)) if rank else []
    full = [round(budget**share) * (generator.random() > 0.01) for share in shares]
    held_by = generator.choice(["xy", "xy", "x", "y"], rank)
    shapes = []
    for name in "xy":
        shape = [length if name in held else 1 for length, held in zip(full, held_by)]
        while shape[:1] == [1] and generator.random() < 0.5:
            del shape[0]
        shapes.append(tuple(shape))
    return shapes


def check_random_case(operator, chip, seed, most_elements=300000):
    generator = np.random.default_rng(seed)
    name = generator.choice(types_on(chip))
    op = generator.choice(operations_for(name))
    alpha = None
    if op in ("add", "sub") and generator.random() < 0.5:
        whole = None if name in FLOATS else random_array(generator, name, ()).item()
        alpha = float(generator.normal(0, 10)) if whole is None else whole
    x, y = (random_array(generator, name, s) for s in random_shapes(generator, most_elements))
    output = generator.choice(["z.npy", "z.npy", "x.npy", "y.npy"])
    fast = str(int(generator.random() < 0.2))
    operator.check(x, y, op, alpha, output, chip=chip, env={"ASCSIM_FAST": fast})


@on_every_chip
def test_random_shapes_types_and_operations(operator, chip):
    first = 1000 * list(CHIPS).index(chip)
    for seed in range(first, first + 120):
        check_random_case(operator, chip, seed)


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
    ]
