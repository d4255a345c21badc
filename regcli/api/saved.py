"""A fit that is given as a result or as the path of a saved one."""

from typing import Any

from regcli.api.data import as_inputs
from regcli.estimate.saved.loading import load
from regcli.estimate.saved.saved_fit import SavedFit
from regcli.results.model import ModelResult
from regcli.results.part import Part
from regcli.words.phrase import Phrase


def named_fit(fit: Any, number: int = 1) -> tuple[SavedFit, object]:
    """Its sums, and what to call it in a message."""
    if isinstance(fit, ModelResult):
        return SavedFit.of(fit.detail.fitted), Phrase("fit_number", number=number)
    if isinstance(fit, Part):
        return SavedFit(fit.detail, None, fit.inputs), Phrase("fit_number", number=number)
    inputs = as_inputs([fit])
    if inputs is None:
        raise TypeError(f"expected a fit or the path of a saved one, not {type(fit).__name__}")
    return load(inputs[0]), inputs[0].path
