"""A progress bar on a terminal, for runs that last more than a second."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from regcli.reading.source import Source
from regcli.words.phrase import Phrase, Style

_DELAY = 1.0
_INTERVAL = 0.1


class ProgressBar(threading.Thread):
    def __init__(self, sources: Sequence[Source], style: Style) -> None:
        super().__init__(daemon=True)
        self._sources, self._style = sources, style
        self._done = threading.Event()

    def stop(self) -> None:
        self._done.set()
        if self.is_alive():
            self.join()

    def run(self) -> None:
        # No source is open while someone is still pasting a table.
        while not self._sources:
            if self._done.wait(_INTERVAL):
                return
        if self._done.wait(_DELAY):
            return
        from rich import progress
        from rich.console import Console

        label = progress.TextColumn(self._style.show(Phrase("reading")), markup=False)
        columns = label, progress.BarColumn(), progress.DownloadColumn(), progress.TimeElapsedColumn()
        settings = {
            "transient": True,
            "auto_refresh": False,
            "redirect_stdout": False,
            "redirect_stderr": False,
        }
        with progress.Progress(*columns, console=Console(stderr=True), **settings) as bar:  # type: ignore[arg-type]
            task = bar.add_task("", total=None)
            while not self._done.wait(_INTERVAL):
                inputs = self._sources[-1].inputs
                sizes = [entry.size for entry in inputs if entry.size is not None]
                total = sum(sizes) if len(sizes) == len(inputs) else None
                bar.update(task, completed=sum(entry.position for entry in inputs), total=total, refresh=True)


@contextmanager
def progress_bar(sources: Sequence[Source], style: Style) -> Iterator[ProgressBar]:
    bar = ProgressBar(sources, style)
    if sys.stderr and sys.stderr.isatty():
        bar.start()
    try:
        yield bar
    finally:
        bar.stop()
