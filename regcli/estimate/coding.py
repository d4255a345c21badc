"""Which columns stand for a model's categories: the order of the levels, and the baselines."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from regcli import limits
from regcli.core.sums import Sums
from regcli.design.terms import Category, Model, Term
from regcli.estimate.model_sums import DesignColumn, ModelSums, NoFit
from regcli.reading.cells.labels import TRUTHS, short_number, sorted_levels
from regcli.words.phrase import some


def ordered_levels(sums: ModelSums) -> dict[Category, list[str]]:
    """Each category's levels, with its baseline first."""
    if not sums.model.categories:
        return {}
    seen: dict[Category, set[str]] = {category: set() for category in sums.model.categories}
    for column in sums.columns:
        for category, level in zip(column.term.categories, column.levels):
            seen[category].add(level)
    ordered = {}
    for category, levels in seen.items():
        numeric = category.numeric or category.name in sums.declared
        in_order = sorted_levels(list(levels), numeric, sums.declared.get(category.name, ()))
        ordered[category] = _baseline_first(category, in_order)
    return ordered


def _baseline_first(category: Category, levels: list[str]) -> list[str]:
    if (chosen := category.reference) is None:
        return levels
    spellings = [chosen, short_number(chosen) if category.numeric else None]
    spellings += [level for level in levels if level.lower() == chosen.lower() and level.lower() in TRUTHS]
    baseline = next((each for each in spellings if each in levels), None)
    if baseline is None:
        raise NoFit("no_reference", name=category.name, level=chosen, levels=some(levels))
    return [baseline, *(level for level in levels if level != baseline)]


def coded_columns(model: Model, levels: Mapping[Category, Sequence[str]]) -> list[DesignColumn]:
    """As in R: a category loses its first level wherever the model has the term without that category."""
    constant = Term(())
    spanned = {constant} if model.intercept or model.absorb else set()
    columns: list[DesignColumn] = []
    for term in model.terms:
        choices = [
            levels[category][1:] if _is_spanned_without(term, category, spanned) else levels[category]
            for category in term.categories
        ]
        if len(columns) + prod(map(len, choices)) > limits.TERMS:
            raise NoFit("levels", term=term.name(), limit=limits.TERMS)
        # The first category varies fastest.
        columns += [DesignColumn(term, chosen[::-1]) for chosen in product(*reversed(choices))]
        spanned |= {term, constant} if term.is_lone_category else {term}
    return columns


def _is_spanned_without(term: Term, category: Category, spanned: set[Term]) -> bool:
    margin = Term(tuple(factor for factor in term.factors if factor != category))
    return margin in spanned or (bool(margin.factors) and any(other.contains(margin) for other in spanned))


def products_of(sums: ModelSums, columns: Sequence[DesignColumn]) -> Sums:
    """Of the constant, the columns and the response, with the same baselines in every group."""
    return sums.products.columns([0, *map(sums.places().get, columns), len(sums.columns) + 1])


def with_own_baselines(
    sums: ModelSums, columns: Sequence[DesignColumn], levels: Mapping[Category, Sequence[str]]
) -> Sums:
    """Likewise, but in a group that lacks a category's baseline, its first level takes that part."""
    products = products_of(sums, columns)
    if not sums.by:
        return products
    places = sums.places()
    for term in [term for term in sums.model.terms if term.is_lone_category]:
        every = [DesignColumn(term, (level,)) for level in levels[term.categories[0]]]
        if every[0] not in columns:
            present = sums.products.matrix[:, 0, [places[column] for column in every]] != 0
            first = present.argmax(axis=1)
            for group in np.flatnonzero(first):
                place = columns.index(every[first[group]]) + 1
                products.matrix[group, place, :] = products.matrix[group, :, place] = 0
    return products
