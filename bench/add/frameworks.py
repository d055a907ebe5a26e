"""Usage: frameworks.py numpy|torch DTYPE ELEMENTS CALLS THREADS

Prints the median seconds of that library's Add into an existing array.
"""

import statistics
import sys
import timeit
from functools import partial
from typing import Callable

import numpy as np


def main() -> None:
    library, dtype = sys.argv[1:3]
    elements, calls, threads = (int(word) for word in sys.argv[3:6])
    x, y, z = (
        np.resize((np.arange(period) / 7).astype(dtype), elements) for period in (1009, 257, 509)
    )
    add: Callable[[], object] = partial(np.add, x, y, out=z)
    if library == "torch":
        import torch

        torch.set_num_threads(threads)
        add = partial(torch.add, torch.from_numpy(x), torch.from_numpy(y), out=torch.from_numpy(z))
    add()
    print(statistics.median(timeit.repeat(add, number=calls, repeat=5)) / calls)


if __name__ == "__main__":
    main()
