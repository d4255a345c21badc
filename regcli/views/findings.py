"""A finding in one line."""

from collections.abc import Iterable

from regcli.estimate.checks.conclusion import CLEAR_CODES, LASTING_DRIFT
from regcli.results.findings import Finding
from regcli.words.phrase import Message, Phrase


def briefly(findings: Iterable[Finding]) -> list[Phrase]:
    """Those that a reader of the fit must not miss."""
    sources = [(each.code, each.message.source) for each in findings if isinstance(each.message, Message)]
    return [
        Phrase(source.key.replace("finding", "brief"), **source.values)
        for code, source in sources
        if isinstance(source, Phrase)
        and (code not in CLEAR_CODES or source.key in (LASTING_DRIFT, "finding.few_rows.events"))
    ]
