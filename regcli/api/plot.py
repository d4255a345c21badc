"""regcli.plot"""

from typing import Unpack

from regcli.api.command import command, look_of
from regcli.api.keywords import ChartKeywords, Column, Data, Names
from regcli.api.models import level_of, open_model, revisited
from regcli.estimate.drawing import draw, fit_and_draw
from regcli.results.model import ModelResult
from regcli.results.plot import AnyPlot, plot_of


@command
def plot(
    data: Data = None, y: Column = None, *, by: Names | None = None, **keywords: Unpack[ChartKeywords]
) -> AnyPlot:
    """The scatter diagram, with the fitted line and its bands. `data` may be a fit.

    A notebook shows it; `save("line.png")` and `figure()` give a picture and a Matplotlib figure.
    """
    level, log = level_of(keywords, data), look_of(keywords).log
    if isinstance(data, ModelResult):
        fitted = revisited(data, "plot", y, keywords, by=by)
        return plot_of(fitted, draw(fitted, level, log), level)
    fitted, diagram = fit_and_draw(*open_model(data, y, keywords, by), level, log)
    return plot_of(fitted, diagram, level)
