"""Writes one of the benchmark's inputs, unless it is there, and prints its path.

python inputs.py FOLDER NAME SEED ROWS, where ROWS may be empty for the input's usual number.
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BATCH = 500_000
PARTS, ROWS_OF_A_PART = 1_000, 200
STATIONS = ["東京", "大阪", "名古屋", "札幌", "福岡", "仙台", "広島", "那覇"]
ASCII_STATIONS = ["Tokyo", "Osaka", "Nagoya", "Sapporo", "Fukuoka", "Sendai", "Hiroshima", "Naha"]


def fixed(values, places=4):
    whole = pa.array(np.rint(values * 10**places).astype(np.int64)).cast(pa.decimal128(19, 0))
    return whole.view(pa.decimal128(19, places)).cast(pa.string())


def line(rng, rows):
    x = rng.normal(50, 12, rows)
    return x, 14 + 0.55 * x + rng.normal(0, 6, rows)


def narrow(rng, rows):
    return dict(zip("xy", map(fixed, line(rng, rows))))


def long_digits(rng, rows):
    return {name: pa.array(values).cast(pa.string()) for name, values in zip("xy", line(rng, rows))}


def wide(rng, rows):
    x = rng.normal(50, 12, (20, rows))
    y = np.linspace(-1, 1, 20) @ x + rng.normal(0, 6, rows)
    return {f"x{j}": fixed(column) for j, column in enumerate(x, 1)} | {"y": fixed(y)}


def labelled(names):
    return lambda rng, rows: {
        "g": pa.array(names).take(rng.integers(0, len(names), rows)),
        **narrow(rng, rows),
    }


def numbered(count):
    return labelled([f"g{number}" for number in range(count)])


def decimal_commas(rng, rows):
    return {name: pc.replace_substring(cells, ".", ",") for name, cells in narrow(rng, rows).items()}


def money(rng, rows):
    return {name: fixed(1000 * values, 2) for name, values in zip("xy", line(rng, rows))}


def thousands(rng, rows):
    pattern, grouped = r"^(-?\d+)(\d{3}\.\d+)$", r'"\1,\2"'
    return {
        name: pc.replace_substring_regex(cells, pattern, grouped) for name, cells in money(rng, rows).items()
    }


def gaps(rng, rows):
    blanks = pa.array(["", "NA"]).take(rng.integers(0, 2, rows))
    return {
        name: pc.if_else(rng.random(rows) < 0.02, blanks, cells) for name, cells in narrow(rng, rows).items()
    }


def exponents(rng, rows):
    return {name: pa.array(np.char.mod("%.5e", values)) for name, values in zip("xy", line(rng, rows))}


def quoted(rng, rows):
    return {
        name: pc.binary_join_element_wise('"', cells, '"', "") for name, cells in narrow(rng, rows).items()
    }


def correlated(columns, missing=0.0):
    def make(rng, rows):
        values = rng.normal(50, 12, (columns, rows)) + rng.normal(0, 6, rows)
        return {
            f"c{j}": pc.if_else(rng.random(rows) < missing, "", fixed(column))
            for j, column in enumerate(values)
        }

    return make


def folded(rng, rows):
    """The table in two halves side by side, as a textbook prints it."""
    return narrow(rng, rows) | {f"{name} ": cells for name, cells in narrow(rng, rows).items()}


def very_wide(rng, rows):
    return {f"c{j}": fixed(rng.normal(50, 12, rows)) for j in range(4998)} | narrow(rng, rows)


def decay(rng, rows):
    x = rng.uniform(0, 10, rows)
    return {"x": fixed(x), "y": fixed(1 + 5 * np.exp(-0.7 * x) + rng.normal(0, 0.1, rows))}


def plates(rng, rows):
    group, x = np.arange(rows) // 20, 1e4 / 3.0 ** (np.arange(rows) % 10)
    ec50, hill = 10 ** rng.uniform(1, 3, rows)[group], rng.uniform(0.7, 2, rows)[group]
    y = 5 + 95 / (1 + (ec50 / x) ** hill) + rng.normal(0, 3, rows)
    return {"g": fixed(group, 0), "x": fixed(x), "y": fixed(y)}


def pass_fail(rng, rows):
    x = rng.normal(0, 1, (10, rows))
    passed = rng.logistic(0, 1, rows) < np.linspace(-0.6, 0.8, 10) @ x - 0.5
    return {f"x{j}": fixed(column) for j, column in enumerate(x, 1)} | {"y": fixed(passed * 1, 0)}


def json_lines(rng, rows):
    x, y = narrow(rng, rows).values()
    return {"": pc.binary_join_element_wise('{"host": "a", "x": ', x, ', "y": ', y, "}", "")}


# name: (rows, columns, delimiter, encoding, line end)
INPUTS = {
    "small": (24, narrow),
    "narrow_1m": (1_000_000, narrow),
    "narrow_5m": (5_000_000, narrow),
    "narrow": (10_000_000, narrow),
    "narrow_100m": (100_000_000, narrow),
    "wide": (2_000_000, wide),
    "long_digits": (5_000_000, long_digits),
    "groups_10k": (5_000_000, numbered(10_000)),
    "groups_100k": (5_000_000, numbered(100_000)),
    "category": (1_000_000, numbered(200)),
    "decimal_commas": (5_000_000, decimal_commas, ";"),
    "money": (5_000_000, money),
    "thousands": (5_000_000, thousands),
    "labels": (5_000_000, labelled(ASCII_STATIONS)),
    "cp932": (5_000_000, labelled(STATIONS), ",", "cp932"),
    "gaps": (5_000_000, gaps),
    "exponents": (5_000_000, exponents),
    "quoted": (5_000_000, quoted),
    "crlf": (5_000_000, narrow, ",", "utf-8", "\r\n"),
    "aligned": (5_000_000, narrow, "   "),
    "goods": (5_000_000, labelled(["家具"])),
    "clocks": (5_000_000, labelled(["時計"])),
    "codes": (5_000_000, labelled([f"c{number}" for number in range(123_000, 124_000)])),
    "colours": (5_000_000, labelled([f"#{number}" for number in range(123_000, 124_000)])),
    "decay_100": (100, decay),
    "decay": (2_000_000, decay),
    "plates": (20_000, plates),
    "pairs": (20_000, narrow),
    "pass_fail": (2_000_000, pass_fail),
    "json_lines": (2_000_000, json_lines),
    "many_levels": (200_000, numbered(900)),
    "square": (1_000, correlated(1_000)),
    "square_gaps": (1_000, correlated(1_000, missing=0.02)),
    "ranks_gaps": (2_000, correlated(100, missing=0.02)),
    "folded": (500_000, folded),
    "very_wide": (4_000, very_wide),
}


def write(path, seed, rows, make, delimiter=",", encoding="utf-8", line_end="\n"):
    if path.exists():
        return
    path.parent.mkdir(exist_ok=True)
    rng = np.random.default_rng(seed)
    draft = path.with_suffix(".part")
    with open(draft, "w", encoding=encoding, newline=line_end) as file:
        for start in range(0, rows, BATCH):
            columns = make(rng, min(BATCH, rows - start))
            if not start and any(columns):
                file.write(delimiter.join(map(str.strip, columns)) + "\n")
            file.write(
                "\n".join(pc.binary_join_element_wise(*columns.values(), delimiter).to_pylist()) + "\n"
            )
    draft.rename(path)


def made(folder, name, seed, rows):
    if name == "parts":
        for number in range(PARTS):
            write(folder / "parts" / f"{number}.csv", [seed, number], ROWS_OF_A_PART, narrow)
        return folder / "parts" / "*.csv"
    usual, *form = INPUTS[name]
    path = folder / f"{name}{rows}.csv"
    write(path, seed, int(rows or usual), *form)
    return path


if __name__ == "__main__":
    folder, name, seed, rows = sys.argv[1:]
    print(made(Path(folder), name, int(seed), rows))
