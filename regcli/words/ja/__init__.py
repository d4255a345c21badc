"""The Japanese catalogue."""

from regcli.words.formulas import FORMULAS
from regcli.words.ja.messages import MESSAGES
from regcli.words.ja.reports import REPORTS

CATALOGUE = FORMULAS | REPORTS | MESSAGES
