"""One value of a result, for a script."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from regcli.errors import DataError, UsageError
from regcli.results.records import Record, Tabular, plain
from regcli.results.result import Result
from regcli.words.calls import Option
from regcli.words.phrase import Style, printable, some

# The keys of these lists need not be preceded by the list's own name.
_LISTS_OF_A_FIT = "tests", "quasi", "coefficients", "derived", "terms"
_OTHER_LISTS = "pairs", "predictions", "in_spec", "estimates", "columns", "groups"
_MAIN_LISTS = *_LISTS_OF_A_FIT, *_OTHER_LISTS
_SCALARS = str, int, float, datetime, type(None)


class _Missing(LookupError):
    pass


def render(result: Result[Any], key: str, style: Style) -> Iterator[str]:
    """Of a list, a line for each item: after its name or its group's labels, if it has any."""
    values = values_of(result, key)
    if all(value is None for _, value in values):
        raise DataError("get_none", key=key)
    for labels, value in values:
        text = _text(value, style)
        yield "\t".join(map(printable, (*labels, text))) + "\n"


def _text(value: object, style: Style) -> str:
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, bool) else str(plain(value, style))


def values_of(result: Result[Any], key: str) -> list[tuple[Sequence[str], Any]]:
    if result.row_table is not None:
        raise UsageError("unable", wanted=Option("--get"), cause=result.command)
    try:
        return list(_values(result, key.strip()))
    except _Missing:
        raise UsageError("get_key", key=key, keys=some(list(dict.fromkeys(_examples(result))))) from None


def _values(holder: Any, key: str) -> Iterator[tuple[Sequence[str], Any]]:
    if not key:
        if isinstance(holder, Record) and "estimate" in holder.entries():
            holder = holder.entries()["estimate"]
        if not isinstance(holder, _SCALARS):
            raise _Missing
        return iter([((), holder)])
    if isinstance(holder, _SCALARS):
        raise _Missing
    members = _members(holder)
    # A name may itself hold dots.
    for name in sorted(members, key=len, reverse=True):
        if key == name or key.startswith(name + "."):
            try:
                return _values(members[name], key[len(name) + 1 :])
            except _Missing:
                continue
    if isinstance(holder, Record):
        for name in (name for name in (*_MAIN_LISTS, "fit") if name in members):
            try:
                return _values(members[name], key)
            except _Missing:
                continue
    elif not isinstance(holder, Mapping) and len(holder):
        headings = [_heading(each) for each in holder] if len(holder) > 1 else [[]]
        return iter(
            [
                ([*heading, *labels], value)
                for heading, each in zip(headings, holder)
                for labels, value in _values(each, key)
            ]
        )
    raise _Missing


def _members(holder: Any) -> Mapping[str, Any]:
    if isinstance(holder, Mapping):
        return holder
    if isinstance(holder, Record):
        entries = holder.entries()
        if "test" in entries:
            return {**entries, **entries["test"].entries()}
        if "coefficients" not in entries:
            return entries
        from regcli.estimate.hypotheses import coefficient_aliases

        by_term = {each.term: each for each in entries.get("quasi") or entries["coefficients"]}
        aliases = {
            alias: by_term[name]
            for alias, name in coefficient_aliases(list(by_term)).items()
            if "rss" not in entries
        }
        # The p-value of any test that was asked for, or else the fit's; not those of all its coefficients.
        test = entries.get("overall") or entries.get("wald") or next(iter(entries.get("anova", ())), None)
        test = entries["replicates"][0] if "replicates" in entries else test
        own = {key: getattr(test, key) for key in ("statistic", "p_value") if test and "tests" not in entries}
        return {**aliases, **own, **entries}
    if not isinstance(holder, list | Tabular):
        return vars(holder) | {"records": holder.records}
    items = list(holder)  # type: ignore[arg-type]
    names = Counter(map(_name, items))
    # Groups may be numbered themselves.
    by_place = {str(place): each for place, each in enumerate(items) if not _labels(each)}
    return by_place | {_name(each): each for each in items if _name(each) and names[_name(each)] == 1}


def _labels(item: Any) -> Sequence[str]:
    group = item.entries().get("group") if isinstance(item, Record) else None
    return list(group.values()) if isinstance(group, Mapping) else ()


def _heading(item: Any) -> list[str]:
    """Its group's labels, and any name that it has."""
    if not isinstance(item, Record):
        return []
    entries = item.entries()
    if "a" in entries and "b" in entries:
        return [*_labels(item), entries["a"], entries["b"]]
    first = next(iter(entries.values()))
    return [*_labels(item), *([first] if isinstance(first, str) else [])]


def _name(item: Any) -> str:
    return ".".join(_heading(item))


def _examples(result: Result[Any]) -> Iterator[str]:
    entries = result.entries()
    for each in entries.get("coefficients", [])[-1:]:
        if len(entries["coefficients"]) == 2 and "anova" in entries:
            yield "slope"
        yield from (each.term, f"{each.term}.p_value")
    for name in _OTHER_LISTS:
        if len(entries.get(name, ())):
            yield from _numeric_keys(next(iter(entries[name])))
    yield from _numeric_keys(result)
    for name, inner in entries.items():
        if isinstance(inner, Record):
            yield from (f"{name}.{key}" for key in _numeric_keys(inner))


def _numeric_keys(record: Record) -> list[str]:
    return [key for key, value in record.entries().items() if isinstance(value, float | datetime)]
