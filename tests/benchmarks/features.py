"""Every feature, as a command and as a call on a data frame.

python features.py FEATURE FILE prints the seconds that the call takes.
"""

import sys
import time

# name: (input, usual rows, the command's words, the call)
FEATURES = {
    "fit": ("narrow", 100_000, "fit", "fit(data)"),
    "fit, 20 x": ("wide", 100_000, "fit", "fit(data)"),
    "--degree 6": ("narrow", 100_000, "fit --degree 6", "fit(data, degree=6)"),
    "--weights": ("decay", 100_000, "fit --weights 1/(x+1)", "fit(data, weights='1/(x+1)')"),
    "log(y) ~ g*x": ("labels", 100_000, "fit --formula log(y+50)~g*x", "fit(data, formula='log(y+50)~g*x')"),
    "--where": ("narrow", 100_000, "fit --where x>40", "fit(data, where='x>40')"),
    "-g, 10,000": ("groups_10k", 100_000, "fit -g g --format csv", "fit(data, by='g').to_arrow()"),
    "-g, as text": ("groups_10k", 100_000, "fit -g g", "str(fit(data, by='g'))"),
    "--robust hc3": ("wide", 100_000, "fit --robust hc3", "fit(data, robust='hc3')"),
    "--robust hac, -g": (
        "groups_10k",
        100_000,
        "fit --robust hac -g g --format csv",
        "fit(data, robust='hac', by='g')",
    ),
    "--cluster": ("groups_10k", 100_000, "fit --cluster g", "fit(data, cluster='g')"),
    "--absorb": ("groups_10k", 100_000, "fit --absorb g", "fit(data, absorb='g')"),
    "--lack-of-fit": ("narrow", 10_000, "fit --lack-of-fit", "fit(data, lack_of_fit=True)"),
    "--curve": ("decay", 100_000, "fit --curve decay", "fit(data, curve='decay')"),
    "logistic": ("pass_fail", 100_000, "fit --family logistic", "fit(data, family='logistic')"),
    "poisson": ("pass_fail", 100_000, "fit --family poisson", "fit(data, family='poisson')"),
    "a page": ("narrow", 100_000, "fit --format html", "fit(data, format='html', output='/dev/null')"),
    "table": ("narrow", 100_000, "table", "correlation_table(data)"),
    "plot": ("narrow", 100_000, "plot", "str(plot(data))"),
    "corr, 21 columns": ("wide", 100_000, "corr", "corr(data)"),
    "--partial": ("wide", 100_000, "corr --partial", "corr(data, partial=True)"),
    "spearman": ("narrow", 100_000, "corr --method spearman", "corr(data, method='spearman')"),
    "sign": ("narrow", 100_000, "corr --method sign", "corr(data, method='sign')"),
    "describe": ("groups_10k", 100_000, "describe", "describe(data)"),
    "predict --at": ("narrow", 100_000, "predict --at 50", "predict(data, at=50)"),
    "residuals --influence": (
        "narrow",
        100_000,
        "residuals --influence",
        "residuals(data, influence=True)['cooks_d']",
    ),
    "rows as Markdown": (
        "narrow",
        10_000,
        "residuals --format markdown",
        "residuals(data, format='markdown', output='/dev/null')",
    ),
    "diagnose": ("wide", 100_000, "diagnose", "diagnose(data)"),
    "select": ("wide", 100_000, "select --method all", "select(data, method='all')"),
    "calibrate": ("narrow", 1_000, "calibrate --signal 40", "calibrate(data, signal=40)"),
    "agree": ("narrow", 2_000, "agree", "agree(data)"),
}

if __name__ == "__main__":
    import pandas

    import regcli

    names = {name: getattr(regcli, name) for name in regcli.__all__} | {"data": pandas.read_csv(sys.argv[2])}
    start = time.perf_counter()
    eval(FEATURES[sys.argv[1]][3], names)
    print(time.perf_counter() - start)
