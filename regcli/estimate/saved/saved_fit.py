"""All that is kept of a fit, and the fit again from that."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from regcli.core.covariance import Sandwich
from regcli.design.comparisons import Names
from regcli.design.terms import Model
from regcli.errors import UsageError
from regcli.estimate.fitted import BeyondSums, FittedModel, solved
from regcli.estimate.model_sums import ModelSums, Source
from regcli.words.calls import Option

Beyond = TypeVar("Beyond")


class Storage(NamedTuple, Generic[Beyond]):
    """How one kind of model keeps what its sums do not decide, under the kind's name in the file.

    `loaded` raises ValueError, TypeError or LookupError for anything amiss.
    """

    document: Callable[[Model, Beyond], dict[str, Any]]
    loaded: Callable[[dict[str, Any], Names, ModelSums], tuple[Model, Beyond]]
    fitted: Callable[..., FittedModel]


def storage_of(kind: str) -> Storage[Any]:
    """Each is in the module of this package that has the kind's name."""
    storage: Storage[Any] = import_module(f"{__package__}.{kind}").STORAGE
    return storage


class SavedFit(NamedTuple):
    """`inputs` are the files that it came from."""

    sums: ModelSums
    sandwich: Sandwich | None
    inputs: Sequence[str] = ()
    largest_leverage: float | None = None
    beyond_sums: "BeyondSums | None" = None
    faults: Sequence[str] = ()

    @classmethod
    def of(cls, fitted: FittedModel) -> "SavedFit":
        if fitted.sums.source is not Source.ROWS:
            raise UsageError("unable", wanted=Option("--save"), cause=Option("--sums"))
        return cls(
            fitted.sums,
            fitted.sandwich,
            fitted.inputs,
            fitted.largest_leverage,
            fitted.beyond_sums,
            fitted.faults,
        )

    def solved(self) -> FittedModel:
        if kind := self.sums.model.kind:
            fitted = storage_of(kind).fitted(self.sums, self.beyond_sums, sandwich=self.sandwich)
        else:
            fitted = solved(self.sums, sandwich=self.sandwich)
        fitted.inputs = self.inputs
        fitted.largest_leverage = self.largest_leverage
        fitted.faults = self.faults
        return fitted
