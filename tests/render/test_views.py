"""Each kind of report shows people the numbers that it gives to programs."""

import re
import shlex

import pytest
from rich.cells import cell_len
from support import SAMPLES, text

LOGISTIC = "lots.csv -y rejects -x heat --trials made --family logistic"
# A command on a sample, and keys of its JSON.
REPORTS = {
    "fit standards.csv --lack-of-fit --steps": ["replicates.lack_of_fit.ss", "replicates.pure_error.ms"],
    "fit so2_no2.csv --test 'slope > 0.3' --steps": ["slope", "tests.0.std_error"],
    "fit parts.csv -x speed --absorb line": ["slope", "r_squared"],
    "fit parts.csv -x speed --cluster line": ["wald.statistic"],
    "fit elisa.csv -x conc -y od --curve 4pl --lack-of-fit": ["replicates.pure_error.ss"],
    f"fit {LOGISTIC} -g line": ["groups.A.heat"],
    f"diagnose {LOGISTIC}": ["deviance"],
    "corr so2_no2.csv --steps --test 'rho = 0.5'": ["r"],
    "corr so2_no2.csv --steps --method spearman": ["r"],
    "corr so2_no2.csv --method sign": ["large_wave.agree", "small_wave.agree"],
    "corr parts.csv -c speed,size -g line": ["A.speed.size.r"],
    "corr parts.csv --partial": ["pairs.0.r"],
    "describe lots.csv": ["columns.heat.mean", "columns.line.levels"],
    "calibrate standards.csv --addition": ["estimates.0.x"],
    "calibrate parts.csv -x speed -y size -g line": ["groups.A.lod"],
    "predict parts.csv --formula 'log(size) ~ speed' --at 50": ["original_fitted"],
    "predict parts.csv -x speed -y size -g line --at 50": ["predictions.0.fitted"],
}


@pytest.mark.parametrize(("form", "language"), [("text", "en"), ("text", "ja"), ("markdown", "ja")])
@pytest.mark.parametrize("command", REPORTS)
def test_the_report_shows_its_numbers(command, form, language):
    name, sample, *options = shlex.split(command)
    words = name, SAMPLES / sample, *options
    report = text(*words, "--format", form, "--lang", language)
    shown = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?", report)]
    for key in REPORTS[command]:
        assert pytest.approx(float(text(*words, "--get", key)), rel=1e-5) in shown, key
    assert not re.search(r"\b(nan|None)\b|[{}]", report)
    if form == "text":
        assert max(cell_len(line) for line in report.splitlines() if "regcli " not in line) <= 80
