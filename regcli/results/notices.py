"""What a reader must be told about a fit: which rows and columns it used, and what does not exist."""

import math
from collections.abc import Mapping

import numpy as np

from regcli.core.covariance import FEWEST_CLUSTERS
from regcli.design.expressions import written
from regcli.estimate.fitted import FittedModel
from regcli.estimate.model_sums import ModelSums, Source
from regcli.reading.account import Account
from regcli.reading.cells.grammar import VALUES, kind
from regcli.words.phrase import Joined, Phrase, Sentences, first_of, some


def left_out_phrase(left_out: Mapping[str, str]) -> Phrase:
    return Phrase(
        "used.left_out", columns=some([Phrase(f"left.{why}", name=name) for name, why in left_out.items()])
    )


def usage(fitted: FittedModel) -> Sentences:
    """The columns and the rows that a fit used, and those that it did not."""
    model, sums = fitted.model, fitted.sums
    if sums.source is not Source.ROWS:
        return Sentences([Phrase("used.sums", n=int(sums.n[0]))])
    n = int(sums.n.sum())
    names = some([term.name() for term in model.terms]) or Phrase("used.nothing")
    parts = [Phrase("used.columns", y=model.response_name, x=names)]
    if model.trials:
        parts.append(Phrase("used.trials", name=model.trials))
    if fitted.absorbed:
        parts.append(Phrase("used.absorb", name=model.absorb, count=fitted.absorbed.levels))
    if model.weights:
        parts.append(Phrase("used.weights", weights=written(model.weights)))
    if fitted.left_out:
        parts.append(left_out_phrase(fitted.left_out))
    lead = Phrase("used.counts", n=n, column=model.counts) if model.counts else Phrase("used.rows", n=n)
    if model.replicates:
        lead = Phrase("used.replicates", n=n, rows=sums.account.used, count=len(model.replicates))
    if fitted.origin and (conditions := fitted.origin.data.options.where):
        parts.append(Phrase("used.where", conditions=list(conditions)))
    return Sentences([*parts, *account_phrases(lead, sums.account, sums.missing)])


def account_phrases(lead: Phrase, account: Account, missing: Mapping[str, int]) -> list[Phrase]:
    """How many rows were used, and every other record by the reason why it was not."""
    by_column = some([Phrase("unused.in_column", name=name, count=count) for name, count in missing.items()])
    reasons = {
        "missing_in" if by_column else "missing": account.missing,
        "filtered": account.filtered,
        "summary": account.summary,
    }
    others = {"comment": account.comment, "text": account.text, "blank": account.blank}
    dropped, skipped = (
        [Phrase(f"unused.{key}", count=count, columns=by_column) for key, count in counts.items() if count]
        for counts in (reasons, others)
    )
    key = "used.dropped.why" if dropped else "used.dropped"
    phrases = [Phrase(key, used=lead, count=sum(reasons.values()), reasons=dropped)]
    if account.samples:
        phrases.append(Phrase("used.samples", count=account.samples))
    return [*phrases, Phrase("used.skipped", reasons=skipped)] if skipped else phrases


def row_notices(fitted: FittedModel) -> list[Phrase]:
    """What was inferred in reading, and the rows that were dropped or joined."""
    sums = fitted.sums
    notices = fitted.origin.data.notices() if fitted.origin else []
    if fitted.origin and fitted.origin.choice.response_is_guessed:
        notices.insert(0, Phrase("notice.guessed_response", name=fitted.model.response_name))
    if sums.dropped_lines:
        notices.append(Phrase("notice.dropped", count=sums.all_dropped, lines=_dropped_lines(sums)))
    for owner, names in sums.spellings.items():
        # A group keeps its spelling unless another has the same number.
        if isinstance(owner, str):
            label, name = min(names.items())
            notices.append(Phrase("notice.same_group", column=owner, label=label, name=name))
    if sums.weightless and sums.model.trials:
        notices.append(Phrase("notice.untried", count=sums.weightless))
    if sums.weightless and sums.model.weights:
        notices.append(Phrase("notice.weightless", count=sums.weightless))
    return notices


def _dropped_lines(sums: ModelSums) -> list[object]:
    several = len({file for file, _ in sums.dropped_lines}) > 1
    return first_of(
        [f"{file}:{line}" if several else line for file, line in sums.dropped_lines], sums.all_dropped
    )


def fit_notices(fitted: FittedModel) -> list[Phrase]:
    model, notices = fitted.model, row_notices(fitted)
    if stored_as_text := _stored_as_text(fitted):
        notices.append(Phrase("notice.stored_as_text", names=stored_as_text))
    if not fitted.sums.has_means:
        notices.append(Phrase("notice.no_means"))
    if model.family:
        notices += _family_notices(fitted)
    elif not model.intercept and not model.absorb:
        notices.append(Phrase("notice.uncentred"))
    if lone := [category.name for category, levels in fitted.levels.items() if len(levels) == 1]:
        notices.append(Phrase("notice.one_level", names=lone))
    if fitted.sums.by:
        return notices + _group_notices(fitted)
    notices += [*curve_doubts(fitted), *_lost_terms(fitted)]
    return notices if model.family else notices + _residual_notices(fitted)


def _group_notices(fitted: FittedModel) -> list[Phrase]:
    lacking = sum(reason is not None for reason in fitted.reasons())
    key = "notice.groups.curves" if fitted.model.curve else "notice.groups"
    return [Phrase(key, count=lacking)] if lacking else []


def _lost_terms(fitted: FittedModel) -> list[Phrase]:
    aliased = [name for name, kept in zip(fitted.names, fitted.estimates.kept[0].tolist()) if not kept]
    notices = []
    if fitted.absorbed:
        squares = fitted.products.matrix[0].diagonal()[1:]
        constant = [name for name, within in zip(fitted.names, squares) if not within]
        aliased = [name for name in aliased if name not in constant]
        if constant:
            notices.append(Phrase("notice.absorbed", names=some(constant), name=fitted.model.absorb))
        if singletons := fitted.absorbed.singletons:
            notices.append(Phrase("notice.singletons", count=singletons, name=fitted.model.absorb))
    if aliased:
        notices.append(Phrase("notice.aliased", names=some(aliased)))
    return notices


def _residual_notices(fitted: FittedModel) -> list[Phrase]:
    estimates, model, notices = fitted.estimates, fitted.model, []
    if constant := not model.curve and math.isnan(estimates.r_squared[0]):
        key = "notice.constant_y.within" if model.absorb else "notice.constant_y"
        notices.append(Phrase(key, name=model.response_name))
    if not estimates.df_residual[0]:
        notices.append(Phrase("notice.no_df"))
    elif estimates.residual_sd[0] == 0 and not constant:
        notices.append(Phrase("notice.perfect"))
    return notices


def _family_notices(fitted: FittedModel) -> list[Phrase]:
    model = fitted.model
    others = fitted.origin.choice.non_events if fitted.origin else ()
    notices = [Phrase("notice.event", name=model.response_name, event=model.event)] if model.event else []
    if len(others) > 1:
        notices.append(Phrase("notice.non_events", labels=some(others)))
    return [*notices, Phrase("notice.overdispersed")] if fitted.cautious is not fitted else notices


def curve_doubts(fitted: FittedModel) -> list[Phrase]:
    """Of a fit with no groups."""
    point, doubts = fitted.point, []
    if point is None:
        return []
    if fitted.patternless[0]:
        return [Phrase("notice.no_pattern")]
    if loose := [name for name, suspect in zip(fitted.names, point.suspects[0]) if suspect]:
        doubts.append(Phrase("notice.barely_determined", names=loose))
    if np.isfinite(point.rival[0]).all():
        values = [Joined([name, value], "=") for name, value in zip(fitted.names, point.rival[0].tolist())]
        key = "notice.other_minimum.better" if point.rival_is_better[0] else "notice.other_minimum"
        doubts.append(Phrase(key, values=Joined(values, ",")))
    return doubts


def _stored_as_text(fitted: FittedModel) -> list[str]:
    """The categories that are so only because their numbers or dates have the type of text."""
    if not fitted.origin or not fitted.origin.data.typed:
        return []
    return [
        category.name
        for category, levels in fitted.levels.items()
        if not category.asked
        and category.name not in fitted.sums.declared
        and 2 * sum(kind(level) in VALUES for level in levels) > len(levels)
    ]


def robust_notices(fitted: FittedModel) -> list[Phrase]:
    if not fitted.covariance.kind:
        return []
    covariance = fitted.covariance
    kept = fitted.estimates.kept & (fitted.estimates.df_residual > 0)[:, None]
    lacking = np.isnan(covariance.std_errors) & kept
    if fitted.sandwich and fitted.sandwich.cluster:
        untested = lacking.any() or (np.isnan(fitted.f) & np.isfinite(fitted.estimates.f)).any()
        name, clusters = fitted.sandwich.cluster, fitted.sandwich.clusters
        assert clusters is not None
        notices = [Phrase("notice.untested_clusters", name=name)] if untested else []
        if (count := int(clusters.min())) < FEWEST_CLUSTERS:
            notices.append(Phrase("notice.few_clusters", name=name, count=count))
        return notices
    return [Phrase("notice.robust_undefined")] if lacking.any() else []
