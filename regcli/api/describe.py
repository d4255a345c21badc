"""regcli.describe"""

from typing import Unpack, cast

from regcli.api.command import command
from regcli.api.data import open_data
from regcli.api.keywords import Data, DataKeywords, DescribeKeywords
from regcli.reading.options import Mentioned
from regcli.results.describe import Description, description_of


@command
def describe(data: Data, **keywords: Unpack[DescribeKeywords]) -> Description:
    """How the data was read, and what each column holds. A cell that would stop a fit is only counted."""
    return description_of(open_data(data, {}, cast(DataKeywords, keywords), Mentioned(every=True)).data)
