"""regcli.plot"""

from typing import Unpack

from regcli.api.command import command
from regcli.api.keywords import Column, Data, ModelKeywords, Names
from regcli.api.models import level_of, open_model, revisited
from regcli.estimate.drawing import draw, fit_and_draw
from regcli.results.fit import ModelResult
from regcli.results.plot import GroupedPlot, Plot, plot_of


@command
def plot(
    data: Data = None, y: Column = None, *, by: Names | None = None, **keywords: Unpack[ModelKeywords]
) -> Plot | GroupedPlot:
    """The scatter diagram, with the fitted line and its bands. `data` may be a fit.

    A notebook shows it; `save("line.png")` and `figure()` give a picture and a Matplotlib figure.
    """
    level = level_of(keywords, data)
    if isinstance(data, ModelResult):
        fitted = revisited(data, "plot", y, keywords, by=by)
        return plot_of(fitted, draw(fitted, level), level)
    fitted, drawing = fit_and_draw(*open_model(data, y, keywords, by), level)
    return plot_of(fitted, drawing, level)
