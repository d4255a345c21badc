"""What every function of the API does around its own work."""

import inspect
import os
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_args

import numpy as np

from regcli.api import arguments
from regcli.choices import Language, LogAxes
from regcli.errors import DataError
from regcli.results.result import Look, Presentation, Result
from regcli.words.phrase import Style

Parameters = ParamSpec("Parameters")
AnyResult = TypeVar("AnyResult", bound=Result[Any])

_SHOWING = {"lang", "digits", "ascii", "format", "get", *Look._fields}


def command(function: Callable[Parameters, AnyResult]) -> Callable[Parameters, AnyResult]:
    """Checks the keywords, and shows the result as they say. Help and completion list them all."""
    signature = _spelled_out(inspect.signature(function))

    @wraps(function)
    def call(*given: Parameters.args, **keywords: Parameters.kwargs) -> AnyResult:
        for name in keywords.keys() - signature.parameters.keys():
            raise TypeError(_unknown(function.__name__, name, signature.parameters))
        presentation = _presentation(keywords, [*given, *keywords.values()])
        _check_outputs(keywords)
        try:
            # NumPy's defaults, whatever the program has set.
            with np.errstate(all="warn", under="ignore"):
                result = function(*given, **keywords).presented(presentation)
        except OverflowError as error:
            raise DataError("range") from error
        if output := keywords.get("output"):
            result.write(output, presentation.format)  # type: ignore[arg-type]
        return result

    call.__signature__ = signature  # type: ignore[attr-defined]
    return call


def _check_outputs(keywords: Mapping[str, Any]) -> None:
    """Before any work. That none is an input is checked as it is written."""
    paths = [os.fspath(path) for name in ("output", "save") if (path := keywords.get(name))]
    if paths or keywords.get("format"):
        from regcli.output.destination import Destination
        from regcli.output.files import check_paths

        check_paths(paths, [])
        Destination(None, keywords.get("format"), pictures=False)


def _spelled_out(signature: inspect.Signature) -> inspect.Signature:
    """With a parameter for each of the shared keywords."""
    *own, shared = signature.parameters.values()
    names = get_args(shared.annotation)[0].__annotations__
    keywords = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in names]
    return signature.replace(parameters=[*own, *keywords])


def _unknown(function: str, keyword: str, known: Collection[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(keyword, known, n=1)
    return f"{function}() has no keyword {keyword!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")


def _presentation(keywords: Mapping[str, Any], values: list[Any]) -> Presentation:
    """What comes of a fit is shown as the fit is, unless it is told otherwise."""
    base = next((value.presentation for value in values if isinstance(value, Result)), Result.presentation)
    given = {name: keywords[name] for name in _SHOWING & keywords.keys() if keywords[name] is not None}
    if not given:
        return Presentation(base.style, None, base.ascii)
    language = arguments.choice("lang", given.get("lang", base.style.language), Language)
    style = Style(language, arguments.DIGITS("digits", given.get("digits", base.style.digits)), python=True)
    ascii_only = arguments.SWITCH("ascii", given.get("ascii", base.ascii))
    get = arguments.TEXT.optional("get", given.get("get"))
    return Presentation(style, given.get("format"), ascii_only, get, look_of(keywords))


def look_of(keywords: Mapping[str, Any]) -> Look:
    log = keywords.get("log")
    labels = (arguments.TEXT.optional(name, keywords.get(name)) for name in Look._fields[1:])
    return Look(arguments.choice("log", log, LogAxes) if log else "", *labels)
