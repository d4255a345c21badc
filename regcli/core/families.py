"""The distributions of pass/fail results and of counts, each with its canonical link."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import Floats


class Expectations(NamedTuple):
    """Of one trial. Its log-likelihood is y·η − `cumulant`, and a constant."""

    mean: Floats
    variance: Floats
    cumulant: Floats


class Family(ABC):
    """η is the linear predictor, and a row has y events in so many `trials`. A count has 1."""

    @abstractmethod
    def link(self, means: Floats) -> Floats: ...

    @abstractmethod
    def moments(self, eta: Floats) -> Expectations: ...

    @abstractmethod
    def saturated(self, y: Floats, trials: Any) -> Floats:
        """y·η − trials·cumulant, if each row were fitted exactly."""

    @abstractmethod
    def constants(self, y: Floats, trials: Any) -> Floats: ...

    @abstractmethod
    def excess(self, variance: Floats) -> Any:
        """The excess kurtosis of one trial, times its variance."""

    def deviance_residuals(self, y: Floats, trials: Any, eta: Floats) -> Floats:
        mean, _, cumulant = self.moments(eta)
        shortfall = self.saturated(y, trials) - y * eta + trials * cumulant
        return np.copysign(np.sqrt(2 * np.maximum(shortfall, 0)), y - trials * mean)


class _Logistic(Family):
    def link(self, means: Floats) -> Floats:
        return np.log(means) - np.log1p(-means)

    def moments(self, eta: Floats) -> Expectations:
        odds = np.exp(-np.abs(eta))
        likelier = 1 / (1 + odds)
        rarer = odds * likelier
        return Expectations(
            np.where(eta > 0, likelier, rarer), rarer * likelier, np.maximum(eta, 0) + np.log1p(odds)
        )

    def saturated(self, y: Floats, trials: Any) -> Floats:
        return _times_log(y, y / trials) + _times_log(trials - y, 1 - y / trials)

    def constants(self, y: Floats, trials: Any) -> Floats:
        return _log_factorial(trials + 0 * y) - _log_factorial(y) - _log_factorial(trials - y)

    def excess(self, variance: Floats) -> Floats:
        return 1 - 6 * variance


class _Poisson(Family):
    def link(self, means: Floats) -> Floats:
        return np.log(means)

    def moments(self, eta: Floats) -> Expectations:
        mean = np.exp(eta)
        return Expectations(mean, mean, mean)

    def saturated(self, y: Floats, trials: Any) -> Floats:
        return _times_log(y, y) - y

    def constants(self, y: Floats, trials: Any) -> Floats:
        return -_log_factorial(y)

    def excess(self, variance: Floats) -> float:
        return 1


def _times_log(factors: Floats, values: Floats) -> Floats:
    return factors * np.log(np.where(factors > 0, values, 1))


def _log_factorial(values: Floats) -> Floats:
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([math.lgamma(value + 1) for value in distinct.tolist()]).take(places)


FAMILIES: dict[str, Family] = {"logistic": _Logistic(), "poisson": _Poisson()}
