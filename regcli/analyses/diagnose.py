"""regcli diagnose: can this fit be trusted?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from regcli.analyses.diagnose_pass import NotableRow, ResidualPass
from regcli.analyses.diagnose_verdict import findings
from regcli.analyses.fit_blocks import equation
from regcli.analyses.job import Job
from regcli.analyses.notices import account_keys, fit_notices, usage
from regcli.analyses.scatter import Scatter
from regcli.core.distributions import normal_quantile
from regcli.core.residual_tests import MOST_DISTINCT_ROWS, Test
from regcli.errors import DataError
from regcli.model.choice import choose
from regcli.model.fitted import Fitted
from regcli.model.selection import Selector, p_values
from regcli.model.summarise import summarise
from regcli.report.blocks import Block, Chart, Command, Curve, Facts, Paragraph, Series, Table
from regcli.report.report import Report
from regcli.words.phrase import Phrase, Probability, Rough

_QUANTILE_BINS = 2048


def analyse(job: Job) -> Report:
    source = job.open()
    choice = choose(source, job.model)
    summary, design = summarise(source, choice, again=True)
    fitted = Fitted(summary).require_answer()
    fit = fitted.fit
    if not fit.residual_sd[0] > 0:
        raise DataError("no_residuals")
    found = ResidualPass(source, design, fitted, charts=job.for_people)
    df = int(fit.df_residual[0])
    tests = {
        "breusch_pagan": found.sums.breusch_pagan,
        "jarque_bera": found.sums.jarque_bera,
        "curvature": found.sums.curvature(df),
        "lack_of_fit": found.replicates.lack_of_fit(int(fit.rank[0]), df),
    }
    terms = _terms(fitted)
    verdict = findings(job, fitted, found, tests, terms)
    durbin_watson, predicted = found.sums.durbin_watson, 1 - found.press / float(fit.total.ss[0])
    notices = [*source.notices(), *fit_notices(fitted)]
    if found.replicates.overflowed:
        notices.append(Phrase("notice.many_distinct", limit=MOST_DISTINCT_ROWS))
    elif not tests["lack_of_fit"].df:
        notices.append(Phrase("notice.no_replicates"))
    if math.isnan(found.press):
        notices.append(Phrase("notice.full_leverage"))

    def document() -> dict[str, Any]:
        return {
            "n": int(summary.n[0]),
            **account_keys(summary),
            "findings": [
                {"code": f.text.key.split(".")[1], "message": f.text, "command": f.command} for f in verdict
            ],
            "durbin_watson": durbin_watson,
            **{name: _test_item(name, test) for name, test in tests.items()},
            "press": found.press,
            "predicted_r_squared": predicted,
            "terms": terms,
            "influential": [row._asdict() for row in found.influential],
        }

    def records() -> Iterator[Sequence[object]]:
        yield ["test", "term", "statistic", "df", "p_value"]
        yield ["durbin_watson", None, durbin_watson, None, None]
        yield from (
            [name, None, test.statistic, test.df or None, test.p_value] for name, test in tests.items()
        )
        yield ["press", None, found.press, None, None]
        yield from (
            ["drop_one_f", item["term"], item["statistic"], item["df"], item["p_value"]] for item in terms
        )
        yield from (["vif", item["term"], item["vif"], item["df"], None] for item in terms)

    def blocks() -> Iterator[Block]:
        yield from (Paragraph(finding.text, strong=True) for finding in verdict)
        if command := next((finding.command for finding in verdict if finding.command), None):
            yield Command(command)
        yield equation(fitted)
        yield usage(summary, choice.left_out)
        yield from _charts(found.scatter, fitted)
        yield _test_table(durbin_watson, tests)
        yield Facts([("PRESS", found.press), (Phrase("predicted_r_squared"), predicted)])
        yield _term_table(terms)
        yield _row_table(found.influential, len(source.sheets) > 1)

    return Report(Phrase("title.diagnose"), lambda: notices, document, records, blocks)


def _test_item(name: str, test: Test) -> dict[str, float] | None:
    if name == "lack_of_fit" and not test.df:
        return None
    return {"statistic": test.statistic, "df": test.df, "p_value": test.p_value}


def _terms(fitted: Fitted) -> list[dict[str, Any]]:
    selector = Selector(fitted)
    submodels = selector.submodels
    smaller = submodels.dropping(submodels.terms)
    tests = [selector.f_test(smaller[term], selector.full) for term in submodels.terms]
    tails = p_values(tests)
    return [
        {"term": term.name(), "df": df, "statistic": f, "p_value": p, "vif": vif}
        for term, (f, df, _), p, vif in zip(fitted.model.terms, tests, tails, submodels.inflation())
    ]


def _charts(scatter: Scatter, fitted: Fitted) -> Iterator[Chart]:
    residual = Phrase("residual.weighted" if fitted.model.weights else "residual.word")
    zero = Curve(scatter.extents[0], np.zeros(2))
    yield Chart(
        Phrase("chart.residuals"),
        Phrase("fitted_value"),
        residual,
        list(scatter.series()),
        [zero],
        scatter.binned,
        small=True,
    )
    # A fine histogram stands in for sorting. A bin is drawn at its first, middle and last rank.
    bins = scatter.bins(2, _QUANTILE_BINS)
    counts = scatter.tally(lambda chunk: bins.index(chunk[2]), bins.count)
    ends, n = np.cumsum(counts), int(counts.sum())
    ranks = np.unique(np.concatenate([ends - counts + 1, ends - counts // 2, ends])[np.tile(counts > 0, 3)])
    offset = 3 / 8 if n <= 10 else 1 / 2
    x = np.array([normal_quantile((rank - offset) / (n + 1 - 2 * offset)) for rank in ranks.tolist()])
    points = Series(None, x, bins.centres[np.searchsorted(ends, ranks)], np.zeros(len(x)))
    labels = Phrase("chart.qq"), Phrase("chart.normal"), Phrase("std_residual")
    yield Chart(*labels, [points], [Curve(x[[0, -1]], x[[0, -1]])], small=True)


def _test_table(durbin_watson: float, tests: Mapping[str, Test]) -> Table:
    rows = [[Phrase("test.durbin_watson"), Phrase("checks.durbin_watson"), durbin_watson, ""]]
    rows += [
        [Phrase(f"test.{name}"), Phrase(f"checks.{name}"), test.statistic, Probability(test.p_value)]
        for name, test in tests.items()
    ]
    return Table.from_rows(
        Phrase("tests"), [Phrase("test"), Phrase("checks"), Phrase("statistic"), "p"], rows
    )


def _term_table(terms: Sequence[Mapping[str, Any]]) -> Table:
    rows = [[t["term"], t["df"], t["statistic"], Probability(t["p_value"]), Rough(t["vif"])] for t in terms]
    return Table.from_rows(Phrase("drop_one"), [Phrase("term"), Phrase("df"), "F", "p", "VIF"], rows)


def _row_table(notable: Sequence[NotableRow], several_files: bool) -> Table:
    rows = [
        [f"{row.file}:{row.line}" if several_files else row.line, *map(Rough, row[1:4])] for row in notable
    ]
    headers = [Phrase("line"), Phrase("leverage"), Phrase("student_residual"), Phrase("cooks_d")]
    return Table.from_rows(Phrase("influential"), headers, rows)
