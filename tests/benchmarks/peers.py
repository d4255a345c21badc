"""The same jobs in other tools.

Each function gives a command line for a file, or None if the tool is absent.
"""

import importlib.util
import shutil
import sys


def python(code, *modules):
    present = all(importlib.util.find_spec(module) for module in modules)
    return lambda path: (
        [sys.executable, "-c", f"import sys; f = sys.argv[1]\n{code}", path] if present else None
    )


def rscript(code):
    script = f"library(data.table); d <- fread(commandArgs(TRUE)[1], stringsAsFactors=TRUE); {code}"
    return lambda path: ["Rscript", "-e", script, path] if shutil.which("Rscript") else None


def miller(*verb):
    return lambda path: ["mlr", "--icsv", "--ocsv", *verb, path] if shutil.which("mlr") else None


def duckdb(*statements):
    code = "import duckdb\n" + "\n".join(f"r = duckdb.execute(f'''{sql}''').fetchall()" for sql in statements)
    return python(code + "\nprint(len(r), r[:1])", "duckdb")


def pandas_pairs(method):
    """Only r, with no counts, tests or intervals."""
    return python(
        f"import numpy as np, pandas as pd\nr = pd.read_csv(f).corr({method!r})\n"
        "r.where(np.triu(np.ones(r.shape, bool), 1)).stack().dropna().to_csv(f + '.out')",
        "pandas",
    )


R_LM = rscript("print(summary(lm(y ~ ., d)))")
MILLER = miller("stats2", "-a", "linreg-ols,r2", "-f", "x,y")
MILLER_GROUPS = miller("stats2", "-a", "linreg-ols,r2", "-f", "x,y", "-g", "g")
STATSMODELS = python(
    "import pandas as pd, statsmodels.api as sm\n"
    "d = pd.read_csv(f); print(sm.OLS(d.pop('y'), sm.add_constant(d)).fit().summary())",
    "pandas",
    "statsmodels",
)
POLARS = python(
    "import numpy as np, polars as pl\n"
    "d = pl.read_csv(f); x = d.drop('y').with_columns(one=1.0).to_numpy()\n"
    "print(np.linalg.lstsq(x, d['y'].to_numpy())[0])",
    "polars",
)
HISTOGRAM = python(
    "import numpy as np, pandas as pd\nd = pd.read_csv(f); print(np.histogram2d(d.x, d.y, 10)[0])", "pandas"
)
DUCKDB = duckdb("select regr_slope(y, x) from read_csv('{f}')")
DUCKDB_GROUPS = duckdb(
    "select g, regr_slope(y, x), regr_intercept(y, x), regr_r2(y, x) from read_csv('{f}') group by g"
)
DUCKDB_TABLE = duckdb(
    "create table t as from read_csv('{f}')",
    "with r as (select min(x) a, max(x) b, min(y) c, max(y) d from t) "
    "select least(floor((x - a) / (b - a) * 10), 9), least(floor((y - c) / (d - c) * 10), 9), count(*) "
    "from t, r group by all",
)
DUCKDB_RESIDUALS = duckdb(
    "select regr_intercept(y, x), regr_slope(y, x) from read_csv('{f}')",
    "copy (select *, {r[0][0]}::double + {r[0][1]}::double * x as fitted, y - fitted as residual "
    "from read_csv('{f}')) to '{f}.out' (format csv)",
)
DUCKDB_JSON = duckdb("select regr_slope(y, x) from read_json('{f}', format = 'newline_delimited')")
CURVE_FIT = python(
    "import numpy as np, polars as pl\nfrom scipy.optimize import curve_fit\nd = pl.read_csv(f)\n"
    "def decay(x, c, a, k): return c + a * np.exp(-k * x)\n"
    "print(curve_fit(decay, d['x'].to_numpy(), d['y'].to_numpy(), [1.1, 4.5, 0.6]))",
    "polars",
    "scipy",
)
SCIKIT_LEARN = python(
    "import polars as pl\nfrom sklearn.linear_model import LogisticRegression\nd = pl.read_csv(f)\n"
    "m = LogisticRegression(C=float('inf'), solver='newton-cholesky')\n"
    "print(m.fit(d.drop('y').to_numpy(), d['y'].to_numpy()).coef_)",
    "polars",
    "sklearn",
)
FEGLM = rscript("print(fixest::feglm(reformulate(paste0('x', 1:10), 'y'), d, 'binomial'))")
FEOLS = rscript("print(fixest::feols(y ~ x | g, d, cluster = ~g))")
