"""Labels and sentences of reports, in English."""

REPORTS = {
    "comma": ", ",
    "semicolon": "; ",
    "more": "{count} more",
    "continued": "(continued)",
    "note": "note",
    "note.prefix": "Note: {text}",
    "try_next": "Try next:",
    "reading": "Reading",
    "paste": "Paste a table here, then press {key} on a new line.",
    "line": "line",
    "the_fit": "this result",
    "fit_number": "fit {number}",
    "first_rows": "The first {count:,} rows. to_pandas() gives them all.",
    "title.fit": "Regression",
    "title.table": "Correlation table",
    "title.predict": "Prediction",
    "title.residuals": "Residuals",
    "title.diagnose": "Diagnostics",
    "title.select": "Variable selection",
    "title.calibrate": "Calibration",
    # Rows and columns
    "used.columns": "y: {y}; x: {x}.",
    "used.nothing": "none",
    "used.weights": "Weights: {weights}.",
    "used.left_out": "Left out: {columns}.",
    "used.rows": "{n:,} {n:row|rows} used",
    "used.counts": "n = {n:,} by the frequencies in {column}",
    "used.dropped": "{used}, {count:,} dropped.",
    "used.dropped.why": "{used}, {count:,} dropped: {reasons}.",
    "used.skipped": "Skipped: {reasons}.",
    "unused.missing": "{count:,} with missing values",
    "unused.missing_in": "{count:,} with missing values ({columns})",
    "unused.in_column": "{count:,} in {name}",
    "unused.filtered": "{count:,} excluded",
    "unused.summary": "{count:,} {count:summary|summaries}",
    "unused.comment": "{count:,} {count:comment|comments}",
    "unused.text": "{count:,} {count:line|lines} of text",
    "unused.blank": "{count:,} blank {count:line|lines}",
    "left.counter": "{name} (row counter)",
    "left.row_names": "{name} (row names)",
    "left.text": "{name} (text)",
    "left.date": "{name} (dates)",
    "left.empty": "{name} (empty)",
    "left.odd": "{name} (neither numbers nor labels)",
    "left.number": "{name}",
    # The fit
    "equation.label": "",
    "significant": "significant at the {level} level",
    "not_significant": "not significant at the 5% level",
    "conclusion.positive": "The correlation is positive and {verdict} (p {p:=}).",
    "conclusion.negative": "The correlation is negative and {verdict} (p {p:=}).",
    "conclusion.zero": "The correlation is zero and {verdict} (p {p:=}).",
    "conclusion.regression": "The regression is {verdict} (p {p:=}).",
    "coefficients": "Coefficients",
    "coefficients.robust": "Coefficients, with {kind} standard errors",
    "term": "term",
    "intercept": "(Intercept)",
    "intercept.word": "intercept",
    "slope": "slope",
    "estimate": "estimate",
    "std_error": "std. error",
    "low": "{level} low",
    "high": "{level} high",
    "standardised": "Standardised:",
    "anova": "Analysis of variance",
    "anova.legend": "S sum of squares, φ degrees of freedom, V = S/φ; significant at ** 1%, * 5%",
    "marks.legend": "Significant at ** 1%, * 5%",
    "source": "source",
    "ss": "S",
    "df": "φ",
    "ms": "V",
    "regression": "regression S_R",
    "residual": "residual S_E",
    "total": "total S_T",
    "total.uncentred": "uncentred S_T",
    "r": "r",
    "multiple_r": "R",
    "r_squared": "R² = S_R/S_T",
    "r_squared.uncentred": "uncentred R² = S_R/S_T",
    "adj_r_squared": "adjusted R²",
    "residual_sd": "residual SD",
    "mean_of": "mean {name}",
    "groups": "{count:,} {count:fit|fits}, by {by}",
    "reason.too_few_rows": "too few rows",
    "reason.constant_x": "x is constant",
    "reason.aliased": "a term repeats others",
    "reason.no_df": "no residual df",
    "reason.constant_y": "y is constant",
    "reason.perfect": "exact fit",
    # Working
    "sum": "sum",
    "mean": "mean",
    "midpoint": "midpoint",
    "steps.sums": "Sums, with x = {x} and y = {y}",
    "steps.totals": "Sums and means, n = {n}",
    "steps.centred": "Sums of squares and products",
    "steps.matrix": "Sums of squares and products about the means, S_jk",
    "steps.matrix.origin": "Sums of squares and products about zero, S_jk",
    "steps.normal": "Normal equations",
    "steps.solution": "Their solution",
    "steps.line": "The line y = a + b·x",
    "steps.covariance": "The same from variances and covariance, dividing by n",
    "steps.split": "The split S_T = S_R + S_E",
    "steps.test": "F test",
    "steps.coding": (
        "{name}: {code} = ({axis} - {axis}₀)/h, with provisional mean {axis}₀ = {origin} and width h = "
        "{width}"
    ),
    "steps.check": "Check: both ways give the same Σuvf",
    "steps.original": "Back in the original units",
    "step.weighted": "Every sum is weighted, and n stands for the sum of the weights.",
    # Correlation tables and matrices
    "margin": "total",
    "table.title": "Correlation table: y = {y} down, x = {x} across",
    "table.axis": "{name}: {count} {count:class|classes} of {width} from {start} to {end}.",
    "table.left": "Labels are midpoints; a class holds its lower edge. Darker is more.",
    "table.right": "Labels are midpoints; a class holds its upper edge. Darker is more.",
    "table.line": "The line {y} = intercept + slope·{x}",
    "table.from_table": "from the table",
    "table.from_rows": "from the rows",
    "corr.pearson": "Pearson correlation",
    "corr.spearman": "Spearman rank correlation",
    "corr.legend": "Darker is stronger.",
    "corr.tests": "Tests and Fisher intervals",
    "corr.pair": "pair",
    # Charts
    "chart.scatter": "Scatter diagram",
    "chart.observed": "Observed against fitted",
    "chart.residuals": "Residuals against fitted",
    "chart.qq": "Normal Q-Q plot",
    "chart.normal": "normal quantile",
    "fitted_value": "fitted",
    "residual.word": "residual",
    "residual.weighted": "weighted residual",
    "std_residual": "standardised residual",
    "legend.fit": "fit",
    "legend.confidence": "{level} confidence band",
    "legend.prediction": "{level} prediction band",
    "legend.overlap": "2-9 points that overlap",
    "legend.density": "rows in a cell: {steps}",
    "legend.rows": "rows",
    # Prediction and calibration
    "predict.title": "Predicted {name}, with {level} intervals",
    "predict.fitted": "fitted",
    "predict.conf_low": "conf. low",
    "predict.conf_high": "conf. high",
    "predict.pred_low": "pred. low",
    "predict.pred_high": "pred. high",
    "predict.legend": "conf.: for the mean; pred.: for one new observation",
    "predict.legend.outside": "conf.: for the mean; pred.: for one new observation; ! outside the data",
    "calibrate.estimates": "{x} from measured {y}",
    "calibrate.replicates": "readings",
    "calibrate.lod": "detection limit (LOD)",
    "calibrate.loq": "quantitation limit (LOQ)",
    "calibrate.below_lod": "below LOD",
    "calibrate.below_loq": "below LOQ",
    "calibrate.outside": "outside the standards",
    "calibrate.standards": "The standards, read back from the curve",
    "calibrate.found": "found",
    "calibrate.recovery": "recovery %",
    "calibrate.legend": "! more than {percent}% from the true value",
    # Selection
    "select.selected": "Selected from {count} {count:term|terms}: {names}",
    "select.stepwise": "Stepwise selection by {by}",
    "select.forward": "Forward selection by {by}",
    "select.backward": "Backward elimination by {by}",
    "select.all": "The best subset of each size",
    "select.by_f": "F: enter at {f_in}, remove below {f_out}",
    "select.step": "step",
    "select.add": "add",
    "select.remove": "remove",
    "select.size": "size",
    "select.terms": "terms",
    "select.legend": "< the least {by}",
    # Diagnostics
    "tests": "Tests on the residuals",
    "test": "test",
    "checks": "checks for",
    "statistic": "statistic",
    "test.durbin_watson": "Durbin–Watson",
    "test.breusch_pagan": "Breusch–Pagan",
    "test.jarque_bera": "Jarque–Bera",
    "test.curvature": "RESET",
    "test.lack_of_fit": "Lack of fit",
    "checks.durbin_watson": "autocorrelation (2 is none)",
    "checks.breusch_pagan": "unequal spread",
    "checks.jarque_bera": "non-normal residuals",
    "checks.curvature": "curvature",
    "checks.lack_of_fit": "misfit beyond pure error",
    "predicted_r_squared": "predicted R²",
    "drop_one": "Dropping each term",
    "influential": "The most influential rows",
    "leverage": "leverage",
    "student_residual": "studentised residual",
    "cooks_d": "Cook's D",
    "finding.sound": (
        "No sign of trouble: the residuals look like independent noise of even spread, and no row decides "
        "the fit."
    ),
    "finding.few_rows": "There are too few rows to judge the residuals. Look at the plots.",
    "finding.leverage": (
        "The fit rests on {lines:line|lines} {lines} (leverage {leverage}): it passes through "
        "{lines:that row|those rows} whatever the value, and no other row can check it. Collect more data "
        "near there."
    ),
    "finding.influence": (
        "{lines:Line|Lines} {lines} {lines:lies|lie} far from the other x values and {lines:pulls|pull} "
        "the fit (leverage {leverage}, Cook's D {cooks}). Compare the fit without {lines:it|them}."
    ),
    "finding.curvature": (
        "The residuals follow a curve (RESET p {p:=}): the model has the wrong shape, and its predictions "
        "are biased. Add a power or transform a column."
    ),
    "finding.lack_of_fit": (
        "The model misses the means of repeated x values by more than their own scatter explains (lack of "
        "fit, p {p:=})."
    ),
    "finding.spread": (
        "The spread of the residuals is unequal (Breusch–Pagan p {p:=}). The estimates stand, but their "
        "standard errors and intervals do not: use robust errors or weights."
    ),
    "finding.outliers": (
        "{count:There is an outlier|There are outliers} at {lines:line|lines} {lines} (studentised "
        "residual {t}). Check for a slip in measuring or typing before you trust the fit."
    ),
    "finding.not_normal": (
        "The residuals are not normal (skewness {skew}, excess kurtosis {kurtosis}). Prediction intervals "
        "are unreliable, and so are p-values if rows are few. A transform such as log(y) may help."
    ),
    "finding.autocorrelation": (
        "Neighbouring rows are not independent: the residuals are autocorrelated (Durbin–Watson {dw}, "
        "where 2 is none). The rows hold less information than their number suggests, so the p-values are "
        "too small and the intervals too narrow. Look at the residuals in row order."
    ),
    "finding.autocorrelation.bent": (
        "The residuals are also autocorrelated (Durbin–Watson {dw}, where 2 is none). If that remains once "
        "the shape is right, neighbouring rows are not independent: the p-values are too small and the "
        "intervals too narrow."
    ),
    "finding.alternating": (
        "The residuals alternate from row to row: they are negatively autocorrelated (Durbin–Watson {dw}, "
        "where 2 is none), so the p-values are unreliable."
    ),
    "finding.collinear": (
        "Some terms are nearly collinear: {names} (VIF up to {vif}). Predictions are sound, but the "
        "separate coefficients are unstable."
    ),
}
