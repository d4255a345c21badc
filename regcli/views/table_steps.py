"""The coded working of a correlation table."""

from collections.abc import Iterator

from regcli.arrays import BigInts
from regcli.core.coded import CodedTable, Margin
from regcli.report.blocks import Block, Table, Working
from regcli.words.phrase import Phrase, Whole


def step_blocks(coded: CodedTable, names: tuple[str, str]) -> Iterator[Block]:
    x, y = coded.x, coded.y
    yield _margin_table(x, coded.x_cross, names[0], ("x", "u", "v"))
    yield _margin_table(y, coded.y_cross, names[1], ("y", "v", "u"))
    known: dict[str, object] = {
        "n": coded.n,
        "uv": coded.cross,
        "vu": y.codes @ coded.y_cross,
        "s_uv": coded.products,
    }
    for axis, code, margin in (("x", "u", x), ("y", "v", y)):
        known |= {code: margin.moment(1), code * 2: margin.moment(2), f"s_{code * 2}": margin.squares}
        known |= {f"{axis}0": _origin(margin), f"h_{axis}": margin.classes.width, f"mean_{axis}": margin.mean}
    known |= dict(zip("abr", coded.line))
    sections = {
        "check": ["check"],
        "centred": ["s_uu", "s_vv", "s_uv", "r"],
        "original": ["mean_x", "mean_y", "slope", "intercept"],
    }
    for title, keys in sections.items():
        yield Working(Phrase(f"steps.{title}"), [Phrase(f"coded.{key}", **known) for key in keys])


def _origin(margin: Margin) -> Whole:
    return Whole(margin.classes.midpoint(margin.origin))


def _margin_table(margin: Margin, cross: BigInts, name: str, letters: tuple[str, str, str]) -> Table:
    axis, own, other = letters
    f, codes = margin.totals, margin.codes
    summed = [[*column, column.sum()] for column in (f, codes * f, codes**2 * f, cross, codes * cross)]
    title = Phrase(
        "steps.coding", name=name, axis=axis, code=own, origin=_origin(margin), width=margin.classes.width
    )
    headers = [Phrase("midpoint"), own, "f", f"{own}f", f"{own}²f", f"Σ{other}f", f"{own}·Σ{other}f"]
    labels = [*map(Whole, margin.classes.midpoints), Phrase("margin")]
    return Table(title, headers, [labels, [*codes, ""], *summed], total=True)
