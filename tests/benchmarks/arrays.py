"""Times the Python API on arrays, beside NumPy and statsmodels: python arrays.py SEED"""

import importlib.util
import statistics
import sys
import timeit

import numpy as np

import regcli

REPEATS = 7


def timed(call):
    call()
    return f"{1000 * statistics.median(timeit.repeat(call, number=1, repeat=REPEATS)):.4g} ms"


def statsmodels_fit(x, y):
    from statsmodels.api import OLS, add_constant

    return OLS(y, add_constant(x)).fit().conf_int()


def compare(rng, label, rows, columns, places):
    x = rng.normal(50, 12, (rows, columns))
    y = x.sum(axis=1) + rng.normal(0, 6, rows)
    x, y = (values if places is None else values.round(places) for values in (x, y))
    ours = timed(lambda: regcli.fit(x, y))
    bare = timed(lambda: np.linalg.lstsq(np.column_stack([np.ones(rows), x]), y))
    full = timed(lambda: statsmodels_fit(x, y)) if importlib.util.find_spec("statsmodels") else ""
    print(f"| `fit`, {label} | {ours} | {bare} | {full} |")
    if columns == 1 and places:
        ours = timed(lambda: regcli.correlation_table(x[:, 0], y, bins=10))
        print(
            f"| `correlation_table`, {label} | {ours} | {timed(lambda: np.histogram2d(x[:, 0], y, 10))} | |"
        )


if __name__ == "__main__":
    generator = np.random.default_rng(int(sys.argv[1]))
    print("\n| call | regcli | NumPy `lstsq` or `histogram2d` | statsmodels |\n|---|---|---|---|")
    compare(generator, "24 rows", 24, 1, 4)
    compare(generator, "10M rows", 10_000_000, 1, 4)
    compare(generator, "10M rows of full doubles", 10_000_000, 1, None)
    compare(generator, "2M rows by 20 x", 2_000_000, 20, 4)
