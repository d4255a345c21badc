"""The working of each pair's correlation, test and interval, with the numbers put in."""

import math
from collections.abc import Iterator

from regcli.core.distributions import SIGNIFICANCE_LEVELS, f_critical, normal_quantile
from regcli.core.ranks import MOST_EXACT_ROWS
from regcli.report.blocks import Block, Working
from regcli.results.corr import Correlations
from regcli.results.pairs import Pair, Wave
from regcli.views.shared import probability, rough
from regcli.words.phrase import Phrase, Precise, percent


def step_blocks(result: Correlations) -> Iterator[Block]:
    numbers = result.pairs.numbers
    for place, pair in enumerate(result.pairs):
        df = pair.n - 2 - numbers.given
        sums = None if numbers.sums is None else numbers.sums[:, place].tolist()
        title = Phrase("steps.pair", x=pair.a, y=pair.b, n=pair.n)
        if pair.group:
            title = Phrase("corr.in_group", names=title, group=list(pair.group.values()))
        if pair.large_wave:
            waves = ("large", pair.large_wave), ("small", pair.small_wave)
            yield Working(title, [line for key, wave in waves if wave for line in _signs(key, wave)])
        elif pair.r is not None:
            yield Working(title, [*_coefficient(result, pair, sums), *_t_test(result, pair, df)])
            if pair.conf_low is not None and abs(pair.r) < 1:
                yield Working(
                    Phrase("steps.fisher", level=percent(result.level)), list(_fisher(result, pair, df))
                )


def _signs(key: str, wave: Wave) -> Iterator[Phrase]:
    count, fewer = wave.agree + wave.disagree, min(wave.agree, wave.disagree)
    yield Phrase(f"step.{key}_wave", agree=wave.agree, disagree=wave.disagree)
    yield Phrase("step.sign_test", count=count, fewer=fewer, p=probability(wave.p_value))


def _coefficient(result: Correlations, pair: Pair, centred: list[float] | None) -> Iterator[Phrase]:
    if centred is None:
        yield Phrase("step.partial" if result.partial else "step.equal", left="r", right=pair.r)
        return
    # The sums are of twice the ranks.
    ranked = result.method == "spearman"
    sums = dict(zip(("s_xx", "s_yy", "s_xy"), (each / (4 if ranked else 1) for each in centred)))
    if ranked:
        yield Phrase("step.of_ranks")
    yield Phrase("step.centred", **sums)
    yield Phrase("step.r", r=pair.r, **sums)


def _t_test(result: Correlations, pair: Pair, df: int) -> Iterator[object]:
    if result.method == "spearman" and not result.partial and pair.n <= MOST_EXACT_ROWS:
        yield Phrase("step.exact_ranks", n=pair.n, p=probability(pair.p_value))
    elif pair.statistic is not None:
        t5, t1 = (rough(math.sqrt(f)) for f in f_critical(SIGNIFICANCE_LEVELS, 1, df).tolist())
        line = Phrase("step.t_of_r", r=pair.r, df=df, lost=pair.n - df, t=pair.statistic)
        yield Precise(line, pair.statistic**2 / df)
        yield Phrase("step.t_critical", df=df, t5=t5, t1=t1)


def _fisher(result: Correlations, pair: Pair, df: int) -> Iterator[object]:
    assert pair.r is not None
    z, u, room = math.atanh(pair.r), normal_quantile((1 + result.level) / 2), df - 1
    known = {"z": z, "u": u, "room": room, "lost": pair.n - room}
    yield Precise(Phrase("step.z", r=pair.r, z=z), 1 / (1 - abs(pair.r)))
    yield Phrase("step.z_interval", low=z - u / math.sqrt(room), high=z + u / math.sqrt(room), **known)
    yield Phrase("step.rho_interval", low=pair.conf_low, high=pair.conf_high)
    if pair.test and (hypothesis := result.detail.hypothesis):
        yield Phrase("step.z_test", zeta=math.atanh(hypothesis.rho), statistic=pair.test.statistic, **known)
