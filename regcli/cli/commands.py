"""The commands. Declaring them loads nothing heavy; their work is loaded when one runs."""

from collections.abc import Callable
from typing import Any

import click

from regcli import __version__
from regcli.cli import options, parameters
from regcli.cli.options import Decorator, SectionOption


class _ExampleFirst(click.Command):
    """Help opens with examples, and groups the options under headings."""

    examples: tuple[str, ...] = ()

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  regcli {example}\n")
        formatter.write_paragraph()
        super().format_help(ctx, formatter)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(
                    param.section if isinstance(param, SectionOption) else "Options", []
                ).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=22)


class _Program(click.Group, _ExampleFirst):
    examples = (
        "fit data.csv",
        "table --bins 10 < data.csv",
        "fit data.csv -y size -x speed,grain --format json",
    )

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="regcli", message="%(prog)s %(version)s")
def program() -> None:
    """Regression and correlation on CSV, TSV, Excel and Parquet files.

    Every command reads the files named, or standard input. For its options, run: regcli COMMAND --help
    """


def _command(name: str, about: str, examples: tuple[str, ...], *declarations: Decorator) -> None:
    def run(**values: Any) -> None:
        from regcli.cli.dispatch import dispatch

        raise SystemExit(dispatch(name, values))

    declared: Callable[..., Any] = options.together(options.files, *declarations, options.output)(run)
    command = click.command(name, cls=_ExampleFirst, help=about, short_help=about.split(".")[0] + ".")(
        declared
    )
    command.examples = examples
    program.add_command(command)


_command(
    "fit",
    "Least-squares line or multiple regression. Shows the coefficients and the split S_T = S_R + S_E.",
    (
        "fit data.csv",
        "fit data.csv -y no2 -x so2 --steps",
        "fit parts.csv --formula 'size ~ speed + grain' -g line",
    ),
    options.steps,
    click.option("--plot", is_flag=True, help="Draw the scatter diagram too."),
    click.option(
        "--robust",
        type=click.Choice(["hc0", "hc1", "hc2", "hc3"], False),
        help="Standard errors that allow unequal variances.",
    ),
    options.save,
    options.model,
    options.by,
    options.reading,
    options.ascii_only,
)
_command(
    "table",
    "Correlation table, and the line computed from it. It counts the rows in classes of x by classes of y.",
    ("table --bins 10 < data.csv", "table data.csv --width 10 --start 10,0 --steps"),
    click.option(
        "--bins",
        type=parameters.BINS,
        help="This many equal classes of x (and of y), from minimum to maximum.",
    ),
    click.option("--width", type=parameters.WIDTHS, help="The width of the classes."),
    click.option("--start", type=parameters.STARTS, help="The first edge of x and of y."),
    click.option(
        "--rule",
        type=click.Choice(["sturges", "qc"]),
        help="qc: about sqrt(n) classes, from half a unit below the minimum.",
    ),
    click.option(
        "--closed", type=click.Choice(["left", "right"]), help="The edge that a class holds.  [default: left]"
    ),
    options.steps,
    options.columns,
    options.frequencies,
    options.reading,
    options.ascii_only,
)
_command(
    "plot",
    "Scatter diagram with the fitted line and its bands. -o also writes .png, .svg and .pdf.",
    ("plot data.csv", "plot data.csv --degree 2 -o curve.png"),
    options.model,
    options.by,
    options.reading,
    options.ascii_only,
)
_command(
    "corr",
    "Correlation matrix with tests. Each pair uses the rows where both values are present.",
    ("corr data.csv", "corr data.csv -c speed,grain,size --method spearman"),
    click.option(
        "-c", "--columns", multiple=True, metavar="COLS", help="The columns.  [default: the numeric ones]"
    ),
    click.option(
        "--method",
        type=click.Choice(["pearson", "spearman"]),
        default="pearson",
        help="Spearman holds the columns in memory: about 10 bytes a value and 80 a row.  [default: pearson]",
    ),
    options.frequencies,
    options.level,
    options.reading,
    options.ascii_only,
)
_command(
    "predict",
    "Values with confidence and prediction intervals. The fit comes from the files, or from --model.",
    ("predict parts.csv --at speed=52,grain=5,moisture=11", "predict --model fit.json --new planned.csv"),
    click.option("--at", multiple=True, metavar="A=1,B=2", help="A point to predict at.  Repeatable."),
    click.option("--new", metavar="FILE", type=click.Path(readable=False), help="Rows to predict for."),
    click.option(
        "--model", "saved", metavar="FILE", type=click.Path(readable=False), help="A fit saved with --save."
    ),
    options.model,
    options.reading,
)
_command(
    "residuals",
    "The input rows, with fitted values and residuals. Their own cells stay as they came.",
    ("residuals data.csv", "residuals data.csv --influence -o checked.csv"),
    click.option("--influence", is_flag=True, help="Add leverage, scaled residuals and Cook's distance."),
    options.model,
    options.by,
    options.reading,
)
_command(
    "diagnose",
    "Whether a fit can be trusted. Says what is wrong, if anything, and what to try next.",
    ("diagnose data.csv", "diagnose parts.csv --formula 'log(size) ~ speed + grain' -o checks.html"),
    options.model,
    options.reading,
    options.ascii_only,
)
_command(
    "select",
    "Variable selection. A category enters whole, and an interaction only with its main effects.",
    ("select parts.csv", "select parts.csv --method all --criterion bic"),
    click.option(
        "--method",
        type=click.Choice(["stepwise", "forward", "backward", "all"]),
        default="stepwise",
        help="[default: stepwise]",
    ),
    click.option(
        "--criterion", type=click.Choice(["f", "aic", "bic"], False), default="f", help="[default: f]"
    ),
    click.option("--f-in", type=parameters.THRESHOLD, help="The F at which a term enters.  [default: 2]"),
    click.option(
        "--f-out", type=parameters.THRESHOLD, help="The F below which a term leaves.  [default: as --f-in]"
    ),
    options.model,
    options.reading,
)
_command(
    "calibrate",
    "x from a measured y. The files hold the standards.",
    (
        "calibrate standards.csv --signal 0.80,0.82",
        "calibrate standards.csv --weights '1/x^2' --signal 0.8 --signal 1.3",
    ),
    click.option(
        "--signal",
        "signals",
        multiple=True,
        type=parameters.SIGNALS,
        help="Replicate readings of one sample.  Repeatable.",
    ),
    options.model,
    options.reading,
)
_command(
    "merge",
    "One fit from the saved fits of parts. It is exactly the fit of all their rows.",
    ("merge january.json february.json", "merge parts/*.json --save whole.json"),
    options.steps,
    options.save,
    options.level,
)
