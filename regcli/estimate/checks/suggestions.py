"""Commands to try next, on the same data and with the same options."""

from collections.abc import Sequence
from dataclasses import fields, replace

from regcli.design.options import ModelOptions
from regcli.design.terms import Model
from regcli.estimate.fitted import FittedModel
from regcli.estimate.sandwich import usual_lags
from regcli.reading.options import ReadOptions
from regcli.words.calls import Invocation, Option


class Suggestions:
    """Columns in memory have no names to repeat, so for those only what changes is spelled out."""

    def __init__(self, fitted: FittedModel) -> None:
        self._fitted, (self._data, _, choice) = fitted, fitted.require_origin()
        self._options = choice.options if self._data.inputs else ModelOptions()
        self._reading = self._data.options if self._data.inputs else ReadOptions()
        self._by_degree = bool(fitted.model.only_variable) and not choice.options.formula
        if fitted.model.terms != choice.model.terms:
            self._options, self._by_degree = self._with_formula(fitted.model), False

    def _with_formula(self, model: Model) -> ModelOptions:
        return replace(self._options, y=None, x=(), degree=1, intercept=True, formula=model.formula())

    def call(self, command: str, *added: Option) -> Invocation:
        return self._call(command, self._options, self._reading, added)

    def with_model(self, model: Model) -> Invocation:
        own = self._fitted.model
        powers = all(term.is_power for term in model.terms[len(own.terms) :])
        if self._by_degree and self._data.inputs and powers and model.response == own.response:
            options = replace(self._options, degree=len(model.terms), intercept=model.intercept)
        elif (
            self._by_degree and powers and (model.response, model.intercept) == (own.response, own.intercept)
        ):
            options = ModelOptions(degree=len(model.terms))
        else:
            options = self._with_formula(model)
        return self._call("fit", options, self._reading, self._covariance())

    def with_curve(self, name: str) -> Invocation:
        return self._call(
            "fit", replace(self._options, curve=name, guess=None), self._reading, self._covariance()
        )

    def excluding(self, lines: Sequence[int | str]) -> Invocation:
        excluded = Option("--exclude", (*map(str, self._data.options.exclude), ",".join(map(str, lines))))
        return self._call(
            "fit", self._options, replace(self._reading, exclude=()), [*self._covariance(), excluded]
        )

    def _covariance(self) -> list[Option]:
        if (sandwich := self._fitted.sandwich) is None or not self._data.inputs:
            return []
        if sandwich.cluster:
            return [Option("--cluster", sandwich.cluster)]
        options = [Option("--robust", sandwich.kind)]
        if sandwich.lags is not None and sandwich.lags[0] != usual_lags(self._fitted.sums.n)[0]:
            options.append(Option("--lags", str(sandwich.lags[0])))
        return options

    def _call(
        self, command: str, options: ModelOptions, reading: ReadOptions, added: Sequence[Option]
    ) -> Invocation:
        given = [*_reading_options(reading), *_model_options(options)]
        if self._data.counts:
            given.append(Option("--two-way"))
        return Invocation(command, [entry.path for entry in self._data.inputs], [*given, *added])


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
        "--family": options.family,
        "--trials": options.trials,
        "--curve": options.curve,
        "--guess": options.guess,
        "--weights": options.weights,
        "--counts": options.counts,
    }
    given = [Option(flag, value) for flag, value in values.items() if value]
    return given if options.intercept else [*given, Option("--no-intercept")]
