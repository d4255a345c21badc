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
    "title.describe": "Description",
    "title.agree": "Agreement of two methods",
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
    "used.replicates": "n = {n:,} from {count} replicates in {rows:,} {rows:row|rows}",
    "used.where": "Where {conditions:;}.",
    "used.sums": "From the sums of n = {n:,} observations.",
    "used.samples": "{count:,} {count:row is a sample|rows are samples}.",
    "used.trials": "Trials: {name}.",
    "used.absorb": "Absorbed: {name} ({count:,} {count:level|levels}).",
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
    "equation.slope_only": "y - ȳ = {slope}·(x - x̄)",
    "equation.effect": "+ an effect of each {name}",
    "significant": "significant at the {level} level",
    "conclusion.positive": "The correlation is positive and {verdict} (p {p:=}).",
    "conclusion.negative": "The correlation is negative and {verdict} (p {p:=}).",
    "conclusion.regression": "The regression is {verdict} (p {p:=}).",
    "conclusion.no_correlation": "No correlation is shown: it is not significant at the 5% level (p {p:=}).",
    "conclusion.no_regression": "The regression is not significant at the 5% level (p {p:=}).",
    "coefficients": "Coefficients",
    "coefficients.partial": "Coefficients",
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
    "anova.legend.split": "S sum of squares, φ degrees of freedom, V = S/φ",
    "anova.legend.wald": (
        "S sum of squares, φ degrees of freedom, V = S/φ; robust F({df}, {df_residual}) = {f}"
    ),
    "marks.legend": "Significant at ** 1%, * 5%",
    "source": "source",
    "ss": "S",
    "df": "φ",
    "ms": "V",
    "regression": "regression S_R",
    "residual": "residual S_E",
    "total": "total S_T",
    "total.uncentred": "uncentred S_T",
    "total.within": "within levels S_T",
    "r": "r",
    "multiple_r": "R",
    "r_squared": "R² = S_R/S_T",
    "r_squared.uncentred": "uncentred R² = S_R/S_T",
    "r_squared.within": "within R²",
    "r_squared.levels": "R² with the levels",
    "adj_r_squared": "adjusted R²",
    "residual_sd": "residual SD",
    "mean_of": "mean {name}",
    "groups": "{count:,} {count:fit|fits}, by {by}",
    "groups.error": "± SE",
    "groups.ratio": "ratio: {name}",
    "reason.too_few_rows": "too few rows",
    "reason.constant_x": "x is constant",
    "reason.aliased": "a term repeats others",
    "reason.no_df": "no residual df",
    "reason.constant_y": "y is constant",
    "reason.perfect": "exact fit",
    "reason.no_value": "the curve has no value",
    "reason.unidentified": "parameters not told apart",
    "reason.no_minimum": "does not converge",
    "reason.barely_determined": "barely determined",
    "reason.other_minimum": "another minimum",
    "reason.not_monotonic": "does not rise or fall steadily",
    "reason.no_pattern": "may be noise",
    "reason.separated": "separated",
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
    "steps.line": "The line y = b₀ + b₁·x",
    "steps.covariance": "The same from variances and covariance, dividing by n",
    "steps.split": "The split S_T = S_R + S_E",
    "steps.test": "F test",
    "steps.coding": (
        "{name}: {code} = ({axis} - {axis}₀)/h, with provisional mean {axis}₀ = {origin} and width h = "
        "{width}"
    ),
    "steps.check": "Check: both ways give the same Σuvf",
    "steps.original": "Back in the original units",
    "steps.t_test": "t test of each slope being zero",
    "steps.intervals": "{level} confidence intervals",
    "steps.hypothesis": "t test of {hypothesis}",
    "steps.at": "At {at}",
    "steps.pair": "{x} (as x) and {y} (as y), n = {n}",
    "steps.fisher": "Fisher's z, and the {level} interval",
    "step.weighted": "Every sum is weighted, and n stands for the sum of the weights.",
    "step.inverse": "c_j is the diagonal of the inverse of the sums of products.",
    "step.of_mean": "The {level} confidence interval of the mean:",
    "step.of_one": "The {level} prediction interval of one new observation:",
    "step.of_ranks": "x and y stand for the ranks.",
    "step.partial": "r of the residuals, once the other columns are fitted = {right}",
    "step.large_wave": "On the same side of both medians: {agree}; on opposite sides: {disagree}",
    "step.small_wave": "From row to row, both move the same way: {agree}; opposite ways: {disagree}",
    "step.exact_ranks": "Of the {n}! pairings of the ranks, the share with as strong an r: p = {p}",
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
    "corr.sign": "Sign tests of correlation",
    "corr.partial": "{method}, each pair given the other columns",
    "corr.titled": "{title}, with Fisher intervals",
    "corr.names": "{a} and {b}",
    "corr.in_group": "{names} in {group}",
    "corr.strongest": (
        "The strongest is of {pair} (r = {r}). Significant at the 5% level: {count:,} of {total:,}."
    ),
    "corr.none_significant": (
        "No correlation is significant at the 5% level. The strongest is of {pair} (r = {r})."
    ),
    "corr.fisher": "By Fisher's z, u₀ = {u}.",
    "corr.test": "Tests of {hypothesis}, by Fisher's z",
    "corr.large_wave": "large wave",
    "corr.small_wave": "small wave",
    "corr.large_wave.answer": "The levels show {verdict} (p {p:=}).",
    "corr.small_wave.answer": "The steps from row to row show {verdict} (p {p:=}).",
    "corr.agree": "agree",
    "corr.disagree": "disagree",
    "corr.waves.legend": "large: sides of the medians; small: steps from row to row; ties left out",
    "corr.wave.positive": "a positive correlation at the {level} level",
    "corr.wave.negative": "a negative correlation at the {level} level",
    "corr.wave.none": "no correlation at the {level} level",
    "corr.only_strongest": (
        "These are the {count} strongest of the {total:,} pairs. For them all, add [--format csv]."
    ),
    # Charts
    "chart.scatter": "Scatter diagram",
    "chart.observed": "Observed against fitted",
    "chart.residuals": "Residuals against fitted",
    "chart.qq": "Normal Q-Q plot",
    "chart.normal": "normal quantile",
    "chart.line": "line number",
    "chart.row": "row number",
    "chart.in_order": "Residuals in row order",
    "chart.against": "Residuals against {name}",
    "chart.uncentred": "uncentred R² = {r_squared}",
    "chart.partial": "partial r = {r}",
    "chart.proportion": "proportion of {y}, in bins",
    "chart.rate": "{y} per unit of {names}",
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
    "predict.title.logistic": "The probability of {name}, with {level} intervals",
    "predict.title.poisson": "The expected {name}, with {level} intervals",
    "predict.outside": "! beyond the data",
    "calibrate.estimates": "{x} from measured {y}",
    "calibrate.replicates": "readings",
    "calibrate.lod": "detection limit (LOD)",
    "calibrate.loq": "quantitation limit (LOQ)",
    "calibrate.below_lod": "below LOD",
    "calibrate.below_loq": "below LOQ",
    "calibrate.standards": "The standards, read back from the curve",
    "calibrate.found": "found",
    "calibrate.recovery": "recovery %",
    "calibrate.legend": "! more than {percent}% from the true value",
    "calibrate.extrapolated": "out of range",
    "calibrate.unbounded": "no bound",
    "calibrate.replicates_disagree": "readings disagree",
    "calibrate.slip": (
        "The {lines:standard at line|standards at lines} {lines} {lines:disagrees|disagree} with the "
        "others and {lines:distorts|distort} every result, so no LOD or LOQ is given. Check for a slip or, "
        "to leave {lines:it|them} out, add [--exclude {exclude}]"
    ),
    "calibrate.fan": (
        "The scatter grows with {name}, so this unweighted fit gives no sound LOD or LOQ, and its "
        "intervals are too wide at the low end. Add [--weights {weights}]"
    ),
    "calibrate.spread": (
        "The scatter changes with {name}, so the fit gives no sound LOD or LOQ, "
        "and its intervals are off. Choose [--weights] that even it out."
    ),
    "calibrate.curvature": ("The standards bend away from this curve, which biases the results."),
    "calibrate.intercept": (
        "The standards miss the origin (intercept {intercept}), which biases the results. Fit an intercept."
    ),
    "calibrate.legend.slip": "! disagrees with the others",
    "calibrate.sample": "sample",
    "calibrate.on_line": "line {line}",
    "calibrate.dilution": "dilution",
    "calibrate.off_curve": "off the curve",
    "calibrate.addition": (
        "Before any addition the solution held {x} (standard error {error}; {level} interval {low} to "
        "{high})."
    ),
    "calibrate.addition.unbounded": (
        "The signal does not rise clearly with the additions, so the estimate, {x}, has no bounds."
    ),
    "calibrate.additions": "The amount before any addition",
    "calibrate.fan.compared": (
        "The scatter changes with {name}, so this fit gives no sound LOD or LOQ, and its intervals are too "
        "wide in one part and too narrow in another."
    ),
    "calibrate.best.weights": (
        "The standards read back best with [--weights {weights}]: their errors sum to {best}%, against "
        "{used}% here."
    ),
    "calibrate.best.none": (
        "The standards read back best with no weights: their errors sum to {best}%, against {used}% here."
    ),
    "calibrate.best.same": "Some standards read back badly, but none of the usual weights does better.",
    "calibrate.weightings": "Weights compared",
    "calibrate.weights": "weights",
    "calibrate.weights.used": "used",
    "calibrate.weights.best": "best",
    "calibrate.unweighted": "none",
    "calibrate.relative_error": "summed relative error %",
    "calibrate.no_signal": "no signal",
    "calibrate.no_curve": "no curve",
    "calibrate.left_out": (
        "The standards differ by {name}, so one curve does not suit them all. If it names analytes or "
        "plates, add [-g {name}]."
    ),
    "calibrate.doses": "{x} for each {y}",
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
    "influential": "The most influential rows",
    "leverage": "leverage",
    "student_residual": "studentised residual",
    "cooks_d": "Cook's D",
    "finding.sound": (
        "No sign of trouble: the residuals look like independent noise of even spread, and no row decides "
        "the fit."
    ),
    "finding.few_rows": (
        "Nothing stands out, but there are too few rows for the tests to find most faults. Look at the plots."
    ),
    "finding.leverage": (
        "The fit rests on {count:line|lines} {lines}: it passes through {count:that row|those rows} "
        "whatever the value, and no other row can check it. Collect more data near there."
    ),
    "finding.influence": (
        "{count:Line|Lines} {lines} {count:lies|lie} far from the other x values, "
        "{count:disagrees|disagree} with their trend, and {count:pulls|pull} the fit. Compare the fit "
        "without {count:it|them}."
    ),
    "finding.curvature": (
        "The residuals follow a curve, which is {share} of their variation: the model has the wrong shape, "
        "and its predictions are biased."
    ),
    "finding.lack_of_fit": (
        "The model misses the means of repeated x values by more than their own scatter explains (lack of "
        "fit, p {p:=}). Its shape is wrong, or replicates share an error and are not independent."
    ),
    "finding.spread": (
        "The spread of the residuals changes with {name}, about {ratio}-fold. The estimates stand, but "
        "their standard errors and intervals do not."
    ),
    "finding.outliers": (
        "{count:There is an outlier|There are outliers} at {count:line|lines} {lines}, far from the fit of "
        "the other rows. Check for a slip in measuring or typing before you trust the fit."
    ),
    "finding.not_normal": (
        "The residuals are not normal (skewness {skew}, excess kurtosis {kurtosis}). Prediction intervals "
        "are unreliable, and so are p-values if rows are few."
    ),
    "finding.autocorrelation": (
        "Neighbouring rows are not independent: the residuals are autocorrelated (about {rho}). The rows "
        "hold less information than their number suggests. As a rule, the p-values are too small and the "
        "intervals too narrow."
    ),
    "finding.autocorrelation.bent": (
        "The residuals are also autocorrelated (about {rho}). If that remains once the model is right, "
        "neighbouring rows are not independent: the p-values are too small and the intervals too narrow."
    ),
    "finding.alternating": (
        "The residuals alternate from row to row: they are negatively autocorrelated (about {rho}), so the "
        "p-values are unreliable."
    ),
    "finding.collinear": (
        "Some terms are nearly collinear: {names} (VIF up to {vif}). Predictions are sound, but the "
        "separate coefficients are unstable."
    ),
    "finding.sound.robust": "No sign of trouble that the robust errors do not allow for.",
    "finding.sound.exact": "The model fits exactly, but for rounding in the last digits.",
    "finding.leverage.decisive": (
        "The result rests on {count:line|lines} {lines}, far from the other x values. The other rows show "
        "no relation (p {p:=}). Check {count:that row|those rows}, or collect data in the gap."
    ),
    "finding.autocorrelation.subjects": (
        "Rows with the same {name} share their error, so they are not independent: the p-values are too "
        "small and the intervals too narrow."
    ),
    "finding.borderline.lasting": (
        "The residuals drift for longer than the {lags} {lags:lag allows|lags allow} for, so the robust "
        "errors may still be too small. Collect a longer series, or model the drift."
    ),
    "finding.outliers.among": (
        "There is an outlier among lines {lines}. They disagree far more than the other rows scatter, and "
        "the data cannot tell which is right. Check them for a slip."
    ),
    "finding.borderline": "Nothing is clearly wrong, but there is a hint of {hints}. Look at the plots.",
    "finding.outliers.many": (
        "Many rows lie far from the fit of the others, such as lines {lines}. They may be slips, or of "
        "another kind than the rest."
    ),
    "finding.curvature.product": (
        "The effect of one column depends on another: {term} would explain {share} of the residual "
        "variation. Without it, predictions are biased."
    ),
    "finding.spread.fan": (
        "The spread of the residuals grows with {name}, about {ratio}-fold. Standard errors and intervals "
        "are wrong unless the rows are weighted."
    ),
    "finding.left_out": (
        "The column {name} is not in the model, but explains {share} of the residual variation. If it is a "
        "cause, and not a result or a repeat of the response, put it in."
    ),
    "finding.binary_response": (
        "{name} takes only the values {values}. A line through them can predict a share below 0 or above "
        "1, and its residuals are neither normal nor of even spread. Logistic regression suits such data."
    ),
    "finding.intercept": (
        "The data do not pass through the origin: with an intercept it is {intercept} (p {p:=}). Forcing "
        "it to zero biases the slope."
    ),
    "finding.curvature.shape": (
        "The points depart from this curve in a smooth pattern, which accounts for {share} of the residual "
        "variation. The curve has the wrong shape for them."
    ),
    "finding.curvature.link": (
        "The effect of {name} is not straight on the model's scale (p {p:=}), so one ratio does not "
        "describe it."
    ),
    "finding.overdispersed": (
        "The counts vary {dispersion} times as much as the model expects. A term may be missing, or events "
        "may come in bunches."
    ),
    "finding.few_rows.events": (
        "Nothing stands out, but there are under 10 events or non-events for each coefficient, so the "
        "tests and intervals are rough."
    ),
    "finding.sound.family": (
        "No bend, outlier or overdispersion was found that the fit does not allow for. That the rows are "
        "independent is not checked."
    ),
    "finding.nearly_separated": (
        "The outcomes are all but separated, so a few rows decide the fit, and the ratios and their "
        "intervals mean little."
    ),
    "errors.robust": "{title}, with {kind} standard errors",
    "errors.hac": "{title}, with Newey–West standard errors ({lags} {lags:lag|lags})",
    "errors.clustered": "{title}, with standard errors clustered by {name} ({count:,} clusters)",
    "errors.quasi": "{title}, with errors widened for overdispersion",
    "term_tests": "Each term, given the others (Type II)",
    "the_fitted_value": "the fitted value",
    "hint.curvature": "curvature",
    "hint.spread": "unequal spread",
    "hint.autocorrelation": "autocorrelation",
    "brief.intercept": "But the data miss the origin (intercept {intercept}): fit an intercept.",
    "brief.binary_response": "But the response has only two values: see [--family logistic].",
    "brief.outliers": (
        "But {count:line|lines} {lines} {count:is an outlier|are outliers}: check {count:it|them}, or see "
        "diagnose."
    ),
    "brief.outliers.many": "But many rows are outliers: see diagnose.",
    "brief.leverage": "But the fit rests on {count:line|lines} {lines}, which no other row can check.",
    "brief.influence": (
        "But {count:line|lines} {lines}, far out in x, {count:pulls|pull} the fit away from the others."
    ),
    "brief.leverage.decisive": "But it rests on {count:line|lines} {lines}: the other rows show no relation.",
    "brief.autocorrelation.subjects": "But rows of one {name} are not independent: add [--cluster {name}].",
    "brief.borderline.lasting": "But the drift outlasts {lags} {lags:lag|lags}, so p may still be too small.",
    "brief.outliers.among": "But there is an outlier among lines {lines}: check them.",
    "brief.left_out": "But {name}, not in the model, explains {share} of the residual variation.",
    "brief.curvature": "But the residuals follow a curve, so the shape is wrong: see diagnose.",
    "brief.curvature.product": "But the model lacks the interaction {term}: see diagnose.",
    "brief.lack_of_fit": "But the model misses the means of the replicates: see diagnose.",
    "brief.autocorrelation": "But the residuals are autocorrelated, so p is unsound: add [--robust hac].",
    "brief.autocorrelation.bent": "But the residuals are autocorrelated: see diagnose.",
    "brief.alternating": "But the residuals alternate in sign, so p is off: add [--robust hac].",
    "brief.spread": "But the scatter changes with {name}, so p is off: add [--robust hc3].",
    "brief.spread.fan": "But the scatter grows with {name}: add [--weights {weights}].",
    "brief.not_normal": "But the residuals are not normal: see diagnose.",
    "brief.collinear": "But some terms are nearly collinear, so their coefficients are unstable.",
    "brief.barely_determined": "But the data barely determine {names}.",
    "brief.other_minimum": "But other values of the parameters fit nearly as well.",
    "brief.other_minimum.better": "But other values of the parameters fit better.",
    "brief.curvature.shape": "But the points depart from the curve, so its shape is wrong: see diagnose.",
    "brief.no_pattern": "But it is hardly better than a level line: this may be only noise.",
    "brief.curvature.link": "But the effect of {name} bends, so one ratio misleads: see diagnose.",
    "brief.nearly_separated": "But the outcomes are all but separated, so the ratios mean little.",
    "brief.few_rows.events": "With under 10 events or non-events for each coefficient, these are rough.",
    # Further questions
    "hypotheses": "Tests",
    "hypothesis": "hypothesis",
    "hypothesis.one_sided": "one-sided ",
    "hypothesis.rejected": "The data reject {hypothesis} at the {level} level ({sides}p {p:=}).",
    "hypothesis.kept": "The data do not reject {hypothesis} at the {level} level ({sides}p {p:=}).",
    "hypothesis.shown": "The data show {hypothesis} at the {level} level ({sides}p {p:=}).",
    "hypothesis.not_shown": "The data do not show {hypothesis} at the {level} level ({sides}p {p:=}).",
    "hypothesis.untested": "{hypothesis} cannot be tested: there is no standard error for it.",
    "replicates.title": "Lack of fit",
    "replicates.lack_of_fit": "lack of fit S_lof",
    "replicates.between": "between settings S_A",
    "replicates.within": "pure error S_e",
    "replicates.legend": "S_A = S_R + S_lof; each F₀ is against pure error; significant at ** 1%, * 5%",
    "replicates.misfit": (
        "The lack of fit is significant at the {level} level (p {p:=}): the model misses the means of the "
        "replicates."
    ),
    "replicates.fits": "No lack of fit is shown: it is not significant at the {level} level (p {p:=}).",
    "replicates.untested": "Lack of fit cannot be tested: the replicates agree exactly.",
    "comparison.slopes": "The slopes differ between the groups, at the {level} level (p {p:=}).",
    "comparison.intercepts": (
        "The groups differ in height, at the {level} level (p {p_intercepts:=}). No difference in their "
        "slopes is shown (p {p:=})."
    ),
    "comparison.none": (
        "No difference between the groups is shown, in slope (p {p:=}) or in height (p {p_intercepts:=})."
    ),
    "comparison.no_slopes": "No difference between the groups' slopes is shown (p {p:=}).",
    "comparison.title": "Do the groups differ?",
    "comparison.difference": "in",
    "comparison.row.slopes": "slopes: separate against parallel",
    "comparison.row.intercepts": "intercepts: parallel against one",
    "comparison.legend": "The groups are taken to scatter alike; significant at ** 1%, * 5%",
    "comparison.parallel": "The common slopes of parallel fits",
    "stationary.maximum": "maximum",
    "stationary.minimum": "minimum",
    "stationary.saddle": "saddle point",
    "stationary.at": "{at}",
    "stationary.value": "{at}, where {y} = {value}",
    "stationary.inside": "The {kind} is at {place}.",
    "stationary.outside": "The {kind} would be outside the data, at {place}.",
    "stationary.doubtful": (
        "No {kind} is shown: the curvature is not significant (p {p:=}). The fit has one at {place}."
    ),
    "page.source": "Source: {files}",
    "page.checks": "Checks",
    "spec.mean": "The mean {y}",
    "spec.single": "{y}",
    "spec.above": "above {low}",
    "spec.below": "below {high}",
    "spec.between": "between {low} and {high}",
    "spec.within": "{subject} stays {limits} {where:;}.",
    "spec.nowhere": "{subject} is not shown to stay {limits} at any {x}.",
    "spec.all": "In every case below: {answer}",
    "spec.from_to": "for {x} from {start} to {end}",
    "spec.from": "for {x} from {start} on",
    "spec.to": "for {x} up to {end}",
    "spec.everywhere": "for any {x}",
    "spec.fixed": "That is at {at}.",
    "spec.data": "The data has {x} from {low} to {high}.",
    "spec.beyond": "That goes beyond the data ({x} from {low} to {high}), where the model is untested.",
    "spec.one_sided": "one-sided",
    "spec.two_sided": "two-sided",
    "spec.confidence": "By the {sides} {level} confidence band of the mean.",
    "spec.prediction": "By the {sides} {level} prediction band of a single value.",
    "spec.title": "The {x} at which {y} stays {limits}",
    "spec.start": "from",
    "spec.end": "to",
    "spec.none": "nowhere",
    "spec.no_band": "too few rows",
    "spec.legend": "– no end; ! outside the data",
    "spec.none_shared": "No one {x} suits every case below: each has its own range, if any.",
    "spec.only_beyond": (
        "{subject} is not shown to stay {limits} anywhere in the data. By extrapolation it would {where:;}."
    ),
    "describe.size": "{rows:,} {rows:row|rows} and {count:,} {count:column|columns}: {kinds}.",
    "describe.number.count": "{count:,} of numbers",
    "describe.date.count": "{count:,} of dates",
    "describe.text.count": "{count:,} of text",
    "describe.read": "{file}: {parts}.",
    "describe.number": "Numbers",
    "describe.date": "Dates",
    "describe.text": "Text",
    "describe.column": "column",
    "describe.missing": "missing",
    "describe.invalid": "invalid",
    "describe.min": "min",
    "describe.mean": "mean",
    "describe.max": "max",
    "describe.sd": "SD",
    "describe.first": "earliest",
    "describe.last": "latest",
    "describe.levels": "levels",
    "describe.commonest": "commonest",
    "describe.nested": "nested",
    "form.text": "text",
    "form.workbook": "a workbook",
    "form.json": "JSON records",
    "form.parquet": "Parquet",
    "form.frame": "in memory",
    "form.comma": "commas between fields",
    "form.tab": "tabs between fields",
    "form.semicolon": "semicolons between fields",
    "form.space": "spaces between fields",
    "form.delimiter": "{mark} between fields",
    "form.header": "names on line {line}",
    # Curves
    "curve.parameters": "Parameters",
    "curve.parameter": "parameter",
    "curve.rss": "residual SS",
    "curve.replicates": "Lack of fit against pure error",
    # Agreement
    "agree.bias.none": "No bias of {y} against {x} is shown, constant or proportional.",
    "agree.bias.constant": (
        "{y} has a constant bias of {intercept} against {x}. No proportional bias is shown."
    ),
    "agree.bias.proportional": (
        "{y} has a proportional bias of {percent}% against {x}. No constant bias is shown."
    ),
    "agree.bias.both": (
        "{y} has both a constant bias of {intercept} and a proportional bias of {percent}% against {x}."
    ),
    "agree.bias.unknown": (
        "The samples are too few or too scattered to show whether {y} is biased against {x}."
    ),
    "agree.possible": "The data allow a proportional bias from {low}% to {high}%.",
    "agree.deming_differs": (
        "That is by Passing-Bablok. Deming's intervals lead to another verdict, so the matter is not settled."
    ),
    "agree.limits": (
        "{y} - {x} averages {mean}, and {level} of such differences should lie between {lower} and {upper}."
    ),
    "agree.limits.sloping": (
        "{y} - {x} averages {mean}, with {level} limits of {lower} and {upper}; but it depends on the "
        "level, so those hold only for samples like these."
    ),
    "agree.lines": "Lines that allow for error in both methods",
    "agree.legend": "With no bias, the intercept is 0 and the slope 1. Deming's error ratio is {ratio}.",
    "agree.passing_bablok": "Passing-Bablok",
    "agree.deming": "Deming",
    "agree.intercept": "intercept",
    "agree.slope": "slope",
    "agree.mean": "mean difference",
    "agree.sd": "SD of differences",
    "agree.lower": "lower limit",
    "agree.upper": "upper limit",
    "agree.chart.lines": "{method} line",
    "agree.chart.differences": "Bland-Altman plot",
    "agree.chart.mean": "mean of the two methods",
    "agree.chart.limits": "{level} limits of agreement",
    "agree.bias.overall": (
        "{y} is biased against {x}, by {mean} on average. The samples cannot show whether that is constant "
        "or proportional."
    ),
    "agree.ties": (
        "So many results are tied that Passing-Bablok's interval has no width, and says nothing of its "
        "precision."
    ),
    "agree.conf_low": "its interval from",
    "agree.conf_high": "to",
    # Families and fixed effects
    "family.subject.logistic": "the odds of {y}",
    "family.subject.poisson": "the rate of {y}",
    "family.ratio": "Each unit of {x} multiplies {subject} by {ratio} ({level} interval {low} to {high}).",
    "family.ratio.days": (
        "Each day of {x} multiplies {subject} by {ratio} ({level} interval {low} to {high})."
    ),
    "family.ratios": "What multiplies {subject}: a unit of each term, or a level against its baseline",
    "family.ratio.logistic": "odds ratio",
    "family.ratio.poisson": "rate ratio",
    "family.allowed": (
        "The counts vary {dispersion} times as much as the model expects, and these intervals and tests "
        "are widened for that."
    ),
    "family.dispersion": "dispersion",
    "family.split": "Analysis of deviance",
    "family.deviance": "deviance",
    "family.regression": "regression D_R",
    "family.residual": "residual D_E",
    "family.total": "total D_T",
    "family.by.likelihood_ratio": "p is of the likelihood ratio: D_R as χ²",
    "family.by.quasi_f": "p is of F = D_R/(φ·dispersion)",
    "family.by.wald": "p is of Wald's test, with the robust errors",
    "family.deviance_residual": "deviance residual",
    "family.misfit": (
        "There is no verdict: the counts miss this model by {dispersion} times the expected variance, and "
        "{df} residual df cannot tell scatter from a missing bend or interaction. Try adding one."
    ),
    "family.wald_differs": (
        "That is by the likelihood ratio. The interval is Wald's, and is the rougher of the two."
    ),
    "family.ratios.left_out": "A term in an interaction or a power has no one ratio: see predict",
}
