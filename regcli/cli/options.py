"""The options that commands share, each declared once."""

import os
import sys
from collections.abc import Callable
from typing import Any, get_args

import click

from regcli import limits
from regcli.api import arguments
from regcli.choices import DateOrder, FamilyName, Language, LogAxes
from regcli.output.formats import FORMATS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Checked(click.ParamType):  # type: ignore[type-arg]
    """A kind of value that the API takes too."""

    def __init__(self, argument: arguments.Argument[Any]) -> None:
        self.name, self._argument = argument.metavar, argument

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._argument.parse(value)
        except (ValueError, LookupError):
            self.fail(f"{value!r} is not {self._argument.expected}.", param, ctx)


def one_of(choices: Any, case_sensitive: bool = True) -> "click.Choice[str]":
    """`choices` is a Literal type."""
    return click.Choice(get_args(choices), case_sensitive)


def only_one(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> str | None:
    if len(values) > 1:
        raise click.BadParameter("it is given more than once, and there can be only one.")
    return values[0] if values else None


def _expanded(
    _context: click.Context, _parameter: click.Parameter, paths: tuple[str, ...]
) -> tuple[str, ...]:
    """Windows' shells leave wildcards to the program."""
    if sys.platform != "win32":
        return paths
    import glob

    expanded = (
        [path] if os.path.exists(path) else sorted(glob.glob(os.path.expanduser(path))) or [path]
        for path in paths
    )
    return tuple(path for matches in expanded for path in matches)


class SectionOption(click.Option):
    """An option that --help lists under a heading."""

    def __init__(self, *args: Any, section: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.section = section


def _section(title: str) -> Callable[..., Decorator]:
    return lambda *names, **settings: click.option(*names, cls=SectionOption, section=title, **settings)


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


SECTIONS = "Options", "Model", "Tests", "Reading", "Pictures", "Output"
_model, testing, _reading, _picture, _output = map(_section, SECTIONS[1:])

files = click.argument(
    "files",
    nargs=-1,
    metavar="[FILE]...",
    type=click.Path(readable=False, allow_dash=True),
    callback=_expanded,
)
by = _model("-g", "--by", multiple=True, metavar="COLS", help="One fit for each value of these columns.")
level = _model(
    "--level", type=Checked(arguments.LEVEL), default=0.95, help="Confidence level.  [default: 0.95]"
)
save = click.option(
    "--save",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Save the fit, for predict and merge; - is standard output.",
)
steps = click.option("--steps", is_flag=True, help="Show the working, with the numbers put in.")
sums = _model("--sums", metavar="TEXT", help="In place of a file, such as 'n=10, Sxx=40, Syy=250, Sxy=80'.")
test = testing(
    "--test",
    multiple=True,
    metavar="TEXT",
    help="Such as 'slope = 1', 'slope > 0' or 'intercept = 0, slope = 1'.",
)
picture = together(
    _picture("--log", type=one_of(LogAxes), help="Logarithmic axes."),
    _picture("--title", metavar="TEXT", help="The title of the picture or page."),
    _picture("--xlabel", metavar="TEXT", help="The label of the x axis."),
    _picture("--ylabel", metavar="TEXT", help="The label of the y axis."),
)
ascii_only = _output("--ascii", is_flag=True, help="Draw with ASCII characters only.")
columns = together(
    _model(
        "-y",
        multiple=True,
        callback=only_one,
        metavar="COL",
        help="The response; a,b,c stacks replicates.  [default: y, or the last numeric column]",
    ),
    _model(
        "-x",
        multiple=True,
        metavar="COL[,COL]",
        help="Predictors.  [default: x, or the other numeric columns]",
    ),
    _model(
        "--formula",
        multiple=True,
        callback=only_one,
        metavar="TEXT",
        help="A model, such as 'y ~ a + log(b) + a:c'.",
    ),
)
frequencies = together(
    _model("--counts", metavar="COL", help="Frequencies: the same as repeating each row."),
    _model("--two-way", is_flag=True, help="The input is a correlation table: x across, y down."),
)
model = together(
    columns,
    _model(
        "--degree",
        type=click.IntRange(1, limits.DEGREE),
        default=1,
        metavar="N",
        help="Fit powers of x up to N.",
    ),
    _model("--no-intercept", "intercept", flag_value=False, default=True, help="Fit through the origin."),
    _model("--family", type=one_of(FamilyName, False), help="For pass/fail results, or for counts."),
    _model("--trials", metavar="COL", help="With logistic: y counts the events among so many."),
    _model(
        "--curve",
        metavar="NAME|EXPR",
        help="A nonlinear fit: exp, decay, power, mm, 4pl, 5pl, gauss, or such as 'y = a*exp(-k*t) + c'.",
    ),
    _model("--guess", metavar="A=1,B=2", help="Where to start a curve's parameters. None is needed."),
    _model("--weights", metavar="COL|EXPR", help="Precision of each row, such as '1/x^2'."),
    frequencies,
    level,
)
reading = together(
    _reading(
        "--where",
        multiple=True,
        metavar="EXPR",
        help="""Keep the rows where it holds, such as 'x >= 3 and lot != "B"'.""",
    ),
    _reading(
        "-d",
        "--delimiter",
        type=Checked(arguments.DELIMITER),
        help="Field separator: one character, tab or space.",
    ),
    _reading("-e", "--encoding", type=Checked(arguments.ENCODING), help="Text encoding, such as cp932."),
    _reading("--decimal", type=Checked(arguments.DECIMAL), help="The decimal mark."),
    _reading("--skip", type=click.IntRange(0), default=0, metavar="N", help="Ignore the first N lines."),
    _reading("--lines", type=Checked(arguments.LINES), help="Read only these lines."),
    _reading(
        "--exclude",
        type=Checked(arguments.EXCLUSIONS),
        multiple=True,
        help="Leave out these lines, such as 15,20-22 or FILE:15, or summary rows, such as Total.",
    ),
    _reading(
        "--quotes/--no-quotes", default=None, help="Whether quotes enclose cells, or are text like any other."
    ),
    _reading("--header/--no-header", default=None, help="Whether the first row holds names."),
    _reading(
        "--row-names/--no-row-names",
        default=None,
        help="Under a header one field short, whether rows start with a name.",
    ),
    _reading("--date-order", type=one_of(DateOrder), help="How to read 01/02/03."),
    _reading("--na", multiple=True, metavar="TEXT", help="Treat this as missing.  Repeatable."),
    _reading(
        "--keep",
        multiple=True,
        metavar="VALUE",
        help="Treat this as data, though it looks like a code or a total.",
    ),
    _reading("--sheet", metavar="NAME", help="The sheet of a workbook, or the file in a zip."),
)
output = together(
    _output(
        "--format",
        type=click.Choice(list(FORMATS)),
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)}.  [default: text, or by the extension of -o]",
    ),
    _output("-o", "--output", metavar="FILE", type=click.Path(readable=False), help="Write to a file."),
    _output("--get", metavar="KEY", help="Print only this value, such as slope, r or speed.p_value."),
    _output("--lang", type=one_of(Language), help="Language.  [default: the locale's]"),
    _output(
        "--digits",
        type=click.IntRange(1, limits.DIGITS),
        default=6,
        metavar="N",
        help="Significant digits in text.  [default: 6]",
    ),
)
saved_model = click.option(
    "--model", metavar="FILE", type=click.Path(readable=False), help="A fit saved with --save."
)
