"""Exact, streaming regression and correlation tables."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regcli.api import CorrelationTable, DataError, Fit, correlation_table, fit

__all__ = ["CorrelationTable", "DataError", "Fit", "correlation_table", "fit"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    # The API loads on first use, so that `regcli --help` does not pay for NumPy.
    if name not in __all__:
        raise AttributeError(f"module 'regcli' has no attribute {name!r}")
    from regcli import api

    return getattr(api, name)
