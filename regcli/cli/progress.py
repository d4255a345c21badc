"""A progress bar on a terminal, for runs that last more than a second."""

import sys
import threading

from regcli.reading.bytes.inputs import Input
from regcli.words.phrase import Phrase, Style

_DELAY = 1.0
_INTERVAL = 0.1


class ProgressBar(threading.Thread):
    """Shown, if at all, within a `with` block."""

    def __init__(self, style: Style) -> None:
        super().__init__(daemon=True)
        self._style = style
        self._inputs: list[Input] = []
        self._done = threading.Event()

    def __enter__(self) -> None:
        if sys.stderr and sys.stderr.isatty():
            self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def watch(self, entry: Input) -> None:
        self._inputs.append(entry)

    def stop(self) -> None:
        self._done.set()
        if self.is_alive():
            self.join()

    def _is_reading(self) -> bool:
        """Nothing has been read while someone is still pasting a table."""
        inputs = self._inputs
        return any(entry.position or entry.size for entry in inputs) and all(
            entry.position for entry in inputs if entry.path == "-" and sys.stdin and sys.stdin.isatty()
        )

    def run(self) -> None:
        while not self._is_reading():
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
                inputs = self._inputs
                sizes = [entry.size for entry in inputs if entry.size is not None]
                total = sum(sizes) if len(sizes) == len(inputs) else None
                bar.update(task, completed=sum(entry.position for entry in inputs), total=total, refresh=True)
