"""The device's default generator. `torch.manual_seed` seeds it too."""

import torch


def _generator() -> torch.Generator:
    return torch.ops.npu.default_generator()


def manual_seed(seed: int) -> None:
    _generator().manual_seed(seed)


def seed() -> None:
    _generator().seed()


def initial_seed() -> int:
    return int(_generator().initial_seed())


def get_rng_state(device: object = None) -> torch.Tensor:
    return _generator().get_state()


def set_rng_state(new_state: torch.Tensor, device: object = None) -> None:
    _generator().set_state(new_state)


manual_seed_all = manual_seed
