"""A later file is judged by a few lines only if they are like the first file's."""

import pytest
from support import estimates, exact_fit, refusal, result, table, text

FIRST = [(f"{x}.5", f"{x * x % 11}.25") for x in range(20)]
LATER = [(f"{x}.5", f"{x * x % 7}.75") for x in range(1000, 1020)]
PLAIN = table("xy", LATER)


def fit(folder, later, *words, outcome=result):
    (folder / "1.csv").write_text(table("xy", FIRST))
    (folder / "2.csv").write_text(later)
    return outcome("fit", folder / "1.csv", folder / "2.csv", *words)


@pytest.mark.parametrize(
    "later",
    [
        PLAIN,
        table("yx", [row[::-1] for row in LATER]),
        table("xy", LATER, ";").replace(".", ","),
        "Run 2\n\n" + PLAIN,
        "".join(f"Note {line}\n" for line in range(30)) + PLAIN,
        PLAIN.replace("x,y\n", "x,y\n(mm),(kg)\n"),
        PLAIN.replace("1012.5", '"1,012.5"'),
        PLAIN + "\nChecked on Monday\n",
    ],
)
def test_a_part_in_any_form_adds_its_rows(tmp_path, later):
    x, y = zip(*FIRST, *LATER)
    assert estimates(fit(tmp_path, later)) == list(map(float, exact_fit([x], y)[0]))


def test_a_fault_below_the_first_lines_is_found(tmp_path):
    assert "2.csv, line 17" in fit(tmp_path, PLAIN.replace("1015.5", "ND"), outcome=refusal)


def two_files(folder, first, second):
    for name, content in (("1.csv", first), ("2.csv", second)):
        (folder / name).write_text(content, encoding="utf-8")
    return sorted(folder.iterdir())


def test_per_cent_and_fractions_are_not_pooled(tmp_path):
    files = two_files(tmp_path, "x,y\n1,2%\n2,4%\n3,7%\n", "x,y\n4,0.08\n5,0.11\n")
    assert "another unit" in refusal("fit", *files)
    files[1].write_text("x,y\n,%\n4,0.5\n5,0.7\n")
    assert result("fit", *files)["n"] == 5


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("mm", "cm"),
        ("(mg/L)", "(ug/L)"),
        ("°C", "degF"),
        ("min", "sec"),
        ("Ω", "kΩ"),
        ("N·m", "N.cm"),
        ("1/s", "1/min"),
        ("C", "F"),
        ("mM", "uM"),
        ("mm\n,Avg", "inch\n,Avg"),
    ],
)
def test_headers_in_different_units_are_not_pooled(tmp_path, one, other):
    files = two_files(tmp_path, f"x,y\n,{one}\n1,2\n2,4\n3,6\n", f"x,y\n,{other}\n4,8\n5,10\n")
    assert f"is in {one.split()[0]} in" in " ".join(refusal("fit", *files).split())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("mm", "(mm)"),
        ("ug/l", "µg/L"),
        ("℃", "deg C"),
        ("sec", "s"),
        ("hrs", "h"),
        ("(run 1)", "(run 2)"),
        ("mm", "-"),
        ("N/mm2", "MPa"),
        ("kohm", "kΩ"),
        ("C", "°C"),
        ("A", "B"),
        ("mg/L", "mg L-1"),
        ("Pa s", "Pa·s"),
        ("m^2", "m²"),
    ],
)
def test_a_unit_that_is_only_spelled_otherwise_is_no_fault(tmp_path, one, other):
    files = two_files(tmp_path, f"x,y\n,{one}\n1,2\n2,4\n3,6\n", f"x,y\n,{other}\n4,8\n5,10\n")
    assert text("fit", *files, "-x", "x", "-y", "y", "--get", "slope") == "2.0\n"
