"""What a family adds to a model: its trials, and which label of a response is the event."""

from dataclasses import replace

from regcli.design.expressions import Quoted, Variable, label_tests
from regcli.design.terms import Model
from regcli.errors import DataError, UsageError
from regcli.reading.cells.labels import Levels, one_case, sorted_levels
from regcli.reading.chunk import Chunk, Request
from regcli.reading.dataset import Dataset
from regcli.words.calls import Option
from regcli.words.phrase import some

_MOST_LISTED = 50


def with_family(model: Model, data: Dataset, family: str, trials: str | None) -> Model:
    if model.weights or model.curve:
        raise UsageError(
            "unable", wanted=Option("--curve" if model.curve else "--weights"), cause=Option("--family")
        )
    model = replace(model, family=family, trials=trials)
    match model.response:
        case Quoted(name, "==", [text], is_date=False) if family == "logistic" and not trials:
            return replace(model, response=Variable(name), event=text)
        case Variable(name) if (
            family == "logistic" and not (trials or model.replicates) and _is_labels(data, name)
        ):
            return replace(model, event=_later_level(data, name))
    if label_tests(model.response):
        raise UsageError("family.test")
    return model


def _is_labels(data: Dataset, name: str) -> bool:
    return data.is_text(name) or data.declared_levels(name) is not None


def _later_level(data: Dataset, name: str) -> str:
    """It takes a pass of its own."""
    levels = Levels(data.options)

    def look(chunk: Chunk) -> None:
        levels.encode(chunk.labels[name], chunk.typed)

    data.keep_pipes()
    for _ in data.map(Request(labels=(name,)), look):
        if len(levels.keys) > _MOST_LISTED:
            break
    labels = [label for (label,) in list(levels.keys)]
    renamed = one_case(labels)
    ordered = sorted_levels(
        list({renamed.get(each, each) for each in labels}), False, data.declared_levels(name) or ()
    )
    if len(ordered) != 2:
        raise DataError("family.levels", name=name, levels=some(ordered), last=ordered[-1] if ordered else "")
    return ordered[1]
