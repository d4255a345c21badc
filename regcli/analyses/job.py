"""What every analysis is given: the inputs, and the options that all commands share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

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

    def open(self, paths: Sequence[str] = (), names: Sequence[str] = ()) -> Source:
        """The job's own files, or other files read in the same way. `names` choose among tables."""
        two_way = self.two_way and not paths
        paths = paths or self.files or ("-",)
        self.before_reading(paths)
        # Line numbers are those of the first table opened.
        reading = replace(self.reading, lines=None, exclude=()) if self.sources else self.reading
        self.sources.append(Source.open(paths, reading, two_way, names or self.model.names))
        return self.sources[-1]
