"""How often the findings are right, on simulated straight lines. docs/methods.md has the rates.

python tests/benchmarks/verdicts.py [SEED] [TRIALS]
"""

import sys

import numpy as np

import regcli

CLEAR = {"sound", "borderline", "few_rows"}


def line(rng, n, x=None, sd=1.0):
    x = rng.uniform(1, 10, n) if x is None else x
    return x, 3 + 2 * x + rng.normal(0, sd, n)


def codes(x, y):
    return [finding.code for finding in regcli.fit(x, y).findings]


def alarm(x, y):
    return not CLEAR.issuperset(codes(x, y))


def named(x, y, slips):
    """Rows in memory are numbered from 1."""
    lines = {line for finding in regcli.fit(x, y).findings for line in finding.lines}
    return lines.issuperset(int(slip) + 1 for slip in slips)


def two_slips(rng, n):
    x, y = line(rng, n)
    slips = rng.choice(n, 2, replace=False)
    y[slips] += 20 * rng.choice([-1, 1], 2)
    return named(x, y, slips)


def end_slip(rng, n):
    x, y = line(rng, n)
    y[x.argmax()] += 20 * rng.choice([-1, 1])
    return named(x, y, [x.argmax()])


def fan(rng, n):
    """The SD is in proportion to x, and so grows tenfold."""
    x = rng.uniform(1, 10, n)
    return line(rng, n, x, x)


def drifting(rng, n):
    x, noise = rng.uniform(1, 10, n), rng.normal(size=n)
    for row in range(1, n):
        noise[row] += 0.7 * noise[row - 1]
    return x, 3 + 2 * x + noise


def bent(rng, n):
    """The middle lies 4 SD off the chord."""
    x, y = line(rng, n)
    return x, y + 4 * ((x - 5.5) / 4.5) ** 2


def replicated(rng, n):
    """Groups of two."""
    group = np.repeat([f"part {number}" for number in range(n // 2)], 2)
    return {"group": group}, np.repeat(rng.normal(0, 5, n // 2), 2) + rng.normal(size=n)


def rounded(rng, n):
    x, y = line(rng, n, sd=0.3)
    return x, y.round()


CASES = [
    ("any alarm on a good model", [5, 8, 12, 20, 30, 100, 300], lambda rng, n: alarm(*line(rng, n))),
    ("the same with lognormal x", [20], lambda rng, n: alarm(*line(rng, n, rng.lognormal(0, 1, n)))),
    ("the same in duplicates", [6, 20], lambda rng, n: alarm(*replicated(rng, n))),
    ("the same with y rounded", [40], lambda rng, n: alarm(*rounded(rng, n))),
    ("two slips of 20 SD named", [12], two_slips),
    ("one at the end of the range named", [30], end_slip),
    ("a strong fan called sound", [12, 20, 30], lambda rng, n: codes(*fan(rng, n)) == ["sound"]),
    ("a strong fan named", [12, 20, 30, 100], lambda rng, n: "spread" in codes(*fan(rng, n))),
    ("a bend named", [12, 30], lambda rng, n: "curvature" in codes(*bent(rng, n))),
    ("autocorrelation of 0.7 named", [30, 100], lambda rng, n: "autocorrelation" in codes(*drifting(rng, n))),
]


def main(seed=0, trials=2000):
    for name, sizes, trial in CASES:
        for n in sizes:
            rng = np.random.default_rng([seed, n])
            print(f"{name:36} n = {n:<4} {np.mean([trial(rng, n) for _ in range(trials)]):6.1%}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
