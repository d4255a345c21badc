"""From a command's options to its analysis and its output. Here errors become messages and exit codes."""

import importlib
import locale
import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from regcli.analyses.job import Job
from regcli.cli import output
from regcli.cli.progress import progress_bar
from regcli.errors import UserError
from regcli.model.choice import ModelOptions
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase, Style

INTERRUPTED = 130


def dispatch(command: str, values: dict[str, Any]) -> int:
    style = Style(values.pop("lang") or _locale_language(), values.pop("digits"))
    try:
        with warnings.catch_warnings():
            if not os.environ.get("REGCLI_DEBUG"):
                warnings.simplefilter("ignore")
            _run(command, values, style)
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except UserError as error:
        output.tell(Phrase("error", text=error.phrase), style)
        return error.status
    except Exception as error:
        key = {OverflowError: "error.range", MemoryError: "error.memory"}
        cause = next((name for kind, name in key.items() if isinstance(error, kind)), "error.internal")
        if cause == "error.internal" and os.environ.get("REGCLI_DEBUG"):
            raise
        output.tell(Phrase("error", text=Phrase(cause, detail=f"{type(error).__name__}: {error}")), style)
        return 1
    return 0


def _locale_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith("ja") else "en"


def _run(command: str, values: dict[str, Any], style: Style) -> None:
    destination = output.Destination(
        command, values.pop("output"), values.pop("format"), values.pop("ascii_only", False)
    )
    save = values.get("save")
    files = values.pop("files")
    inputs = [*files, *(values[key] for key in ("new", "saved") if values.get(key))]
    outputs = [path for path in (destination.path, save) if path]
    output.check_paths(outputs, inputs if files else [*inputs, "-"])

    def invite(paths: Sequence[str]) -> None:
        if "-" in paths and sys.stdin and sys.stdin.isatty():
            output.tell(Phrase("paste", key="Ctrl-Z, Enter" if os.name == "nt" else "Ctrl-D"), style)

    reading, model = (_take(kind, values) for kind in (ReadOptions, ModelOptions))
    two_way = values.pop("two_way", False)
    job = Job(files, reading, model, two_way, destination.for_people, _as_typed(reading), invite)
    analysis = importlib.import_module(f"regcli.analyses.{command}")
    with progress_bar(job.sources, style) as bar:
        report = analysis.analyse(job, **values)
        if save:
            output.write_file(save, [report.saved()])
        destination.write(report, style, bar.stop)


def _take(kind: Any, values: dict[str, Any]) -> Any:
    return kind(**{field.name: values.pop(field.name) for field in fields(kind) if field.name in values})


def _as_typed(reading: ReadOptions) -> tuple[str, ...]:
    words = []
    for field in fields(reading):
        name, value = field.name.replace("_", "-"), getattr(reading, field.name)
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        elif value:
            for item in value if type(value) is tuple else [value]:
                words += [f"--{name}", "tab" if item == "\t" else str(item)]
    return tuple(words)
