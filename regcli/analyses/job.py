"""What every analysis is given: the inputs, and the options that all commands share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from regcli.model.choice import ModelOptions
from regcli.reading.options import ReadOptions
from regcli.reading.source import Source


@dataclass(frozen=True)
class Job:
    """`for_people` says that the format shows blocks, so charts are worth collecting.

    `reading_words` are the reading options as typed, for suggesting a command to try next.
    `before_reading` is told the paths about to be opened; `sources` collects what has been opened.
    """

    files: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    model: ModelOptions = field(default_factory=ModelOptions)
    two_way: bool = False
    for_people: bool = True
    reading_words: tuple[str, ...] = ()
    before_reading: Callable[[Sequence[str]], None] = lambda _: None
    sources: list[Source] = field(default_factory=list)

    def open(self, paths: Sequence[str] = ()) -> Source:
        """The job's own files, or other files read in the same way."""
        two_way = self.two_way and not paths
        paths = paths or self.files or ("-",)
        self.before_reading(paths)
        self.sources.append(Source.open(paths, self.reading, two_way))
        return self.sources[-1]
