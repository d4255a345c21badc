"""The commands: their options, and the function that each calls. Declaring them loads nothing heavy."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Unpack

import click

import regcli
from regcli.api import arguments
from regcli.api.arguments import PerAxis
from regcli.choices import ClassRule, CorrelationMethod, Criterion, Robust, SelectionMethod, Side
from regcli.cli import options
from regcli.cli.options import Checked, one_of
from regcli.cli.program import command, program

if TYPE_CHECKING:
    from regcli.api.keywords import (
        AgreeKeywords,
        CalibrateKeywords,
        ChartKeywords,
        ColumnKeywords,
        CorrKeywords,
        DescribeKeywords,
        FitKeywords,
        ModelKeywords,
        ModelPredictKeywords,
    )
    from regcli.cli.run import Run
    from regcli.results.result import Result

__all__ = ["program"]


@command(
    "Least-squares line or multiple regression. Shows the coefficients and the split S_T = S_R + S_E.",
    (
        "fit data.csv",
        "fit data.csv -y no2 -x so2 --steps",
        "fit parts.csv --formula 'size ~ speed + grain' -g line -o report.html",
        "fit assay.csv --curve 4pl",
        "fit lots.csv -y rejects --trials made --family logistic",
        "fit data.csv --where 'so2 < 80' --test 'slope = 1'",
    ),
    options.steps,
    click.option("--plot", is_flag=True, help="Draw the scatter diagram too."),
    options.test,
    options.testing("--lack-of-fit", is_flag=True, help="Split S_E into lack of fit and pure error."),
    options.testing(
        "--robust",
        type=one_of(Robust, False),
        help="Errors that allow unequal variances; with hac, autocorrelation too.",
    ),
    options.testing(
        "--lags", type=click.IntRange(0), metavar="N", help="The lags of hac.  [default: 4(n/100)^(2/9)]"
    ),
    options.testing(
        "--cluster",
        multiple=True,
        callback=options.only_one,
        metavar="COL",
        help="Errors that allow rows with one label in COL to be alike.",
    ),
    click.option(
        "--absorb",
        multiple=True,
        callback=options.only_one,
        metavar="COL",
        help="Fixed effects for one column of many levels. Other factors go among the terms.",
    ),
    options.save,
    options.model,
    options.by,
    options.sums,
    options.reading,
    options.picture,
    options.ascii_only,
    pictures=True,
)
def fit(
    run: Run, y: str | None, by: tuple[str, ...], save: str | None, **shared: Unpack[FitKeywords]
) -> Result[Any]:
    return regcli.fit(run.inputs_unless(shared["sums"], save=save), y, by=by, save=save, **shared)


@command(
    "Correlation table, and the line computed from it. It counts the rows in classes of x by classes of y.",
    ("table --bins 10 < data.csv", "table data.csv --width 10 --start 10,0 --steps"),
    click.option(
        "--bins",
        type=Checked(arguments.BINS),
        help="This many equal classes of x (and of y), from minimum to maximum.",
    ),
    click.option("--width", type=Checked(arguments.WIDTHS), help="The width of the classes."),
    click.option("--start", type=Checked(arguments.STARTS), help="The first edge of x and of y."),
    click.option(
        "--rule",
        type=one_of(ClassRule),
        help="qc: about sqrt(n) classes, from half a unit below the minimum.",
    ),
    click.option("--closed", type=one_of(Side), help="The edge that a class holds.  [default: left]"),
    options.steps,
    options.columns,
    options.frequencies,
    options.reading,
    options.ascii_only,
)
def table(
    run: Run,
    y: str | None,
    bins: PerAxis[int] | None,
    width: PerAxis[Fraction] | None,
    start: PerAxis[Fraction] | None,
    rule: ClassRule | None,
    closed: Side | None,
    steps: bool,
    **shared: Unpack[ColumnKeywords],
) -> Result[Any]:
    return regcli.correlation_table(
        run.inputs(), y, bins=bins, width=width, start=start, rule=rule, closed=closed, steps=steps, **shared
    )


@command(
    "Scatter diagram with the fitted line and its bands. -o also writes .png, .svg and .pdf.",
    ("plot data.csv", "plot data.csv --degree 2 -o curve.png"),
    options.model,
    options.by,
    options.reading,
    options.picture,
    options.ascii_only,
    pictures=True,
)
def plot(run: Run, y: str | None, by: tuple[str, ...], **shared: Unpack[ChartKeywords]) -> Result[Any]:
    return regcli.plot(run.inputs(), y, by=by, **shared)


@command(
    "Correlation matrix with tests. Each pair uses the rows where both values are present. "
    "-o FILE.png draws a scatter matrix.",
    ("corr data.csv", "corr data.csv -c speed,grain,size --method spearman"),
    click.option(
        "-c", "--columns", multiple=True, metavar="COLS", help="The columns.  [default: the numeric ones]"
    ),
    click.option(
        "--method",
        type=one_of(CorrelationMethod),
        default="pearson",
        help="Ranks and signs hold the columns in memory: about 10 bytes a value.  [default: pearson]",
    ),
    click.option("-y", metavar="COL", help="Only this column against each of the others."),
    click.option("--partial", is_flag=True, help="Each pair given the other columns."),
    options.steps,
    options.testing(
        "--test",
        multiple=True,
        callback=options.only_one,
        metavar="TEXT",
        help="Such as 'rho = 0.5' or 'rho > 0.5'.",
    ),
    options.frequencies,
    options.level,
    options.by,
    options.sums,
    options.reading,
    options.picture,
    options.ascii_only,
    pictures=True,
)
def corr(
    run: Run,
    columns: tuple[str, ...],
    y: str | None,
    method: CorrelationMethod,
    **shared: Unpack[CorrKeywords],
) -> Result[Any]:
    return regcli.corr(run.inputs_unless(shared["sums"]), columns=columns, y=y, method=method, **shared)


@command(
    "How the input is read, and what each column holds.",
    ("describe data.csv", "describe runs.jsonl --where 'host == \"a\"'"),
    options.reading,
    options.ascii_only,
)
def describe(run: Run, **shared: Unpack[DescribeKeywords]) -> Result[Any]:
    return regcli.describe(run.inputs(), **shared)


@command(
    "Values with confidence and prediction intervals. The fit comes from the files, or from --model.",
    (
        "predict parts.csv --at speed=52,grain=5,moisture=11",
        "predict --model fit.json --new planned.csv",
        "predict stability.csv --spec 95, --mean",
    ),
    click.option("--at", multiple=True, metavar="A=1,B=2", help="A point to predict at.  Repeatable."),
    click.option("--new", metavar="FILE", type=click.Path(readable=False), help="Rows to predict for."),
    options.saved_model,
    click.option(
        "--spec", type=Checked(arguments.LIMITS), help="Find the x at which y is within these limits, or one."
    ),
    click.option("--mean", is_flag=True, help="With --spec, hold the mean within them, as for a shelf life."),
    options.steps,
    options.model,
    options.by,
    options.sums,
    options.reading,
)
def predict(
    run: Run,
    y: str | None,
    at: tuple[str, ...],
    new: str | None,
    model: str | None,
    by: tuple[str, ...],
    **shared: Unpack[ModelPredictKeywords],
) -> Result[Any]:
    stated = (model or shared["sums"]) and (at or new or shared["spec"])
    data, rows = run.inputs_unless(stated, new, model), run.input(new) if new else None
    return regcli.predict(data, y, at=at, new=rows, model=model, by=by, **shared)


@command(
    "The input rows, with fitted values and residuals. Their own cells stay as they came.",
    ("residuals data.csv", "residuals data.csv --influence -o checked.csv"),
    click.option("--influence", is_flag=True, help="Add leverage, scaled residuals and Cook's distance."),
    options.model,
    options.by,
    options.reading,
)
def residuals(
    run: Run, y: str | None, by: tuple[str, ...], influence: bool, **shared: Unpack[ModelKeywords]
) -> Result[Any]:
    return regcli.residuals(run.inputs(), y, by=by, influence=influence, **shared)


@command(
    "Whether a fit can be trusted. Says what is wrong, if anything, and what to try next. "
    "-o also writes its plots as .png, .svg or .pdf.",
    ("diagnose data.csv", "diagnose parts.csv --formula 'log(size) ~ speed + grain' -o checks.html"),
    options.model,
    options.reading,
    options.ascii_only,
    pictures=True,
)
def diagnose(run: Run, y: str | None, **shared: Unpack[ModelKeywords]) -> Result[Any]:
    return regcli.diagnose(run.inputs(), y, charts=run.for_people, **shared)


@command(
    "Variable selection. A category enters whole, and an interaction only with its main effects.",
    ("select parts.csv", "select parts.csv --method all --criterion bic"),
    click.option(
        "--method",
        type=one_of(SelectionMethod),
        default="stepwise",
        help="[default: stepwise]",
    ),
    click.option("--criterion", type=one_of(Criterion, False), default="f", help="[default: f]"),
    click.option(
        "--f-in", type=Checked(arguments.THRESHOLD), help="The F at which a term enters.  [default: 2]"
    ),
    click.option(
        "--f-out",
        type=Checked(arguments.THRESHOLD),
        help="The F below which a term leaves.  [default: as --f-in]",
    ),
    options.model,
    options.reading,
)
def select(
    run: Run,
    y: str | None,
    method: SelectionMethod,
    criterion: Criterion,
    f_in: float | None,
    f_out: float | None,
    **shared: Unpack[ModelKeywords],
) -> Result[Any]:
    return regcli.select(
        run.inputs(), y, method=method, criterion=criterion, f_in=f_in, f_out=f_out, **shared
    )


@command(
    "x from a measured y. The files hold the standards; a row with a signal and no x is a sample.",
    (
        "calibrate standards.csv --signal 0.80,0.82",
        "calibrate run.csv --curve 4pl --id sample --dilution dilution -o run_out.csv",
        "calibrate spiked.csv --addition",
    ),
    click.option(
        "--signal",
        multiple=True,
        type=Checked(arguments.SIGNALS),
        help="Replicate readings of one sample.  Repeatable.",
    ),
    click.option(
        "--new", metavar="FILE", type=click.Path(readable=False), help="The samples, in a file of their own."
    ),
    click.option("--id", metavar="COL", help="The samples' names. Rows with one name are replicates."),
    click.option("--dilution", metavar="COL", help="What to multiply each sample's result by."),
    click.option("--addition", is_flag=True, help="Standard addition: x is the amount added to one sample."),
    options.saved_model,
    options.model,
    options.by,
    options.reading,
    options.picture,
    pictures=True,
)
def calibrate(
    run: Run,
    y: str | None,
    signal: tuple[Sequence[float], ...],
    new: str | None,
    model: str | None,
    by: tuple[str, ...],
    **shared: Unpack[CalibrateKeywords],
) -> Result[Any]:
    data = run.inputs_unless(model and (signal or new or shared["addition"]), new, model)
    rows = run.input(new) if new else None
    return regcli.calibrate(data, y, signal=signal, new=rows, model=model, by=by, **shared)


@command(
    "Whether two methods agree on the same samples: Passing-Bablok, Deming and Bland-Altman. "
    "-o also writes its plots as .png, .svg or .pdf.",
    ("agree methods.csv", "agree methods.csv -x reference -y new -o agreement.html"),
    click.option("-x", metavar="COL", help="The reference method.  [default: the first of two columns]"),
    click.option("-y", metavar="COL", help="The method under test."),
    click.option(
        "--ratio",
        type=Checked(arguments.RATIO),
        help="For Deming: x's error variance over y's.  [default: 1]",
    ),
    options.level,
    options.reading,
    options.ascii_only,
    pictures=True,
)
def agree(run: Run, y: str | None, ratio: float | None, **shared: Unpack[AgreeKeywords]) -> Result[Any]:
    return regcli.agree(run.inputs(), y, ratio=ratio, **shared)


@command(
    "One fit from the saved fits of parts. It is exactly the fit of all their rows.",
    ("merge january.json february.json", "merge parts/*.json --save whole.json"),
    options.steps,
    options.test,
    options.save,
    options.level,
)
def merge(run: Run, test: tuple[str, ...], steps: bool, save: str | None, level: float) -> Result[Any]:
    return regcli.merge(run.inputs(save=save, pasted=False), test=test, steps=steps, save=save, level=level)
