"""Commands to try next, on the same data and with the same options."""

from dataclasses import fields, replace

from regcli.design.choice import ModelOptions
from regcli.estimate.fitted import FittedModel
from regcli.reading.options import ReadOptions
from regcli.words.calls import Call, Option


class Suggestions:
    def __init__(self, fitted: FittedModel) -> None:
        origin = fitted.require_origin()
        self._data, self.options = origin.data, origin.choice.options
        if fitted.model.terms != origin.choice.model.terms:
            self.options = self._with_formula(fitted.model.formula())

    def _with_formula(self, formula: str) -> ModelOptions:
        return replace(self.options, y=None, x=(), degree=1, formula=formula)

    def call(
        self, command: str, *added: Option, degree: int | None = None, formula: str | None = None
    ) -> Call:
        if not self._data.inputs:
            # Columns in memory have no names to repeat, so only what changes is spelled out.
            return Call(
                command, (), [*_model_options(ModelOptions(formula=formula, degree=degree or 1)), *added]
            )
        options = (
            self._with_formula(formula)
            if formula
            else replace(self.options, degree=degree or self.options.degree)
        )
        given = [*_reading_options(self._data.options), *_model_options(options)]
        if self._data.counts:
            given.append(Option("--two-way"))
        return Call(command, [entry.path for entry in self._data.inputs], [*given, *added])


def _reading_options(options: ReadOptions) -> list[Option]:
    given = []
    for field in fields(options):
        name, value = field.name.replace("_", "-"), getattr(options, field.name)
        if isinstance(value, bool):
            given.append(Option(f"--{name}" if value else f"--no-{name}"))
        elif value:
            items = value if type(value) is tuple else [value]
            given.append(Option(f"--{name}", tuple("tab" if item == "\t" else str(item) for item in items)))
    return given


def _model_options(options: ModelOptions) -> list[Option]:
    values = {
        "-y": options.y,
        "-x": ",".join(options.x),
        "--degree": str(options.degree) if options.degree > 1 else None,
        "--formula": options.formula,
        "--weights": options.weights,
        "--counts": options.counts,
    }
    given = [Option(flag, value) for flag, value in values.items() if value]
    return given if options.intercept else [*given, Option("--no-intercept")]
