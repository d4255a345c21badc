"""The English catalogue."""

from regcli.words.en.messages import MESSAGES
from regcli.words.en.reports import REPORTS
from regcli.words.formulas import FORMULAS

CATALOGUE = FORMULAS | REPORTS | MESSAGES
