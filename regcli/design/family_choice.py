"""What a family adds to a model: its trials, and which label of a response is the event."""

from dataclasses import replace

from regcli import limits
from regcli.design.expressions import Quoted, Variable, label_tests
from regcli.design.terms import Model
from regcli.errors import DataError, UsageError
from regcli.reading.cells.labels import TRUTHS, Levels, one_case, sorted_levels
from regcli.reading.chunk import Chunk, Request
from regcli.reading.columns import fold
from regcli.reading.dataset import Dataset
from regcli.words.calls import Option
from regcli.words.phrase import some


def with_family(model: Model, data: Dataset, family: str, trials: str | None) -> tuple[Model, list[str]]:
    """Also the labels of the response that are not the event."""
    if model.weights or model.curve:
        raise UsageError(
            "unable", wanted=Option("--curve" if model.curve else "--weights"), cause=Option("--family")
        )
    model = replace(model, family=family, trials=trials)
    match model.response:
        case Quoted(name, "==", [text], is_date=False) if family == "logistic" and not trials:
            labels = _labels(data, name)
            alike = [each for each in labels if fold(each) == fold(text)]
            if alike != [text] and not (len(alike) == 1 and text.lower() in TRUTHS):
                raise DataError("family.event", name=name, event=text, levels=some(labels))
            return replace(model, response=Variable(name), event=text), [
                each for each in labels if each not in alike
            ]
        case Variable(name) if (
            family == "logistic" and not (trials or model.replicates) and _is_labels(data, name)
        ):
            if len(labels := _labels(data, name)) != 2:
                raise DataError("family.levels", name=name, levels=some(labels))
            return replace(model, event=labels[1]), labels[:1]
    if label_tests(model.response):
        raise UsageError("family.test")
    return model, []


def _is_labels(data: Dataset, name: str) -> bool:
    return data.is_text(name) or data.declared_levels(name) is not None


def _labels(data: Dataset, name: str) -> list[str]:
    """In the order of levels. It takes a pass of its own."""
    levels = Levels(data.options)

    def look(chunk: Chunk) -> None:
        levels.encode(chunk.labels[name], chunk.typed)

    data.keep_pipes()
    for _ in data.map(Request(labels=(name,)), look):
        if len(levels.keys) > limits.TERMS:
            raise DataError("family.levels", name=name, levels=some(levels.labels))
    labels = levels.labels
    renamed = one_case(labels)
    return sorted_levels(
        list({renamed.get(each, each) for each in labels}), False, data.declared_levels(name) or ()
    )
