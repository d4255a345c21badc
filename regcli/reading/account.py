"""What became of every record of the input."""

from dataclasses import asdict, dataclass
from operator import add


@dataclass(frozen=True)
class Account:
    """A sheet counts every row of data as `used`, until an analysis says which it had to do without."""

    used: int = 0
    missing: int = 0
    filtered: int = 0
    summary: int = 0
    header: int = 0
    comment: int = 0
    text: int = 0
    blank: int = 0
    samples: int = 0

    @property
    def records(self) -> int:
        return sum(vars(self).values())

    def __add__(self, other: "Account") -> "Account":
        return Account(*map(add, vars(self).values(), vars(other).values()))

    def without(self, missing: int, filtered: int = 0, samples: int = 0) -> "Account":
        taken = Account(-missing - filtered - samples, missing, filtered, samples=samples)
        return self + taken

    def to_dict(self) -> dict[str, int]:
        """Only a calibration has `samples`."""
        counts = {"records": self.records, **asdict(self)}
        return {key: count for key, count in counts.items() if count or key != "samples"}
