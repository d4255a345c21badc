# Writes reference.json. Run it from the project's root.
suppressMessages({library(car); library(lmtest); library(sandwich); library(jsonlite)})
parts <- read.csv("samples/parts.csv")
hald <- read.csv("samples/hald_cement.csv")
standards <- read.csv("samples/standards.csv")
new <- data.frame(speed = c(52, 70), grain = c(5, 3), moisture = c(11, 12), line = c("B", "C"))

describe <- function(formula, weights = NULL) {
  parts$w <- if (is.null(weights)) NULL else eval(parse(text = weights), parts)
  m <- if (is.null(weights)) lm(as.formula(formula), parts) else lm(as.formula(formula), parts, weights = w)
  s <- summary(m)
  w <- if (is.null(weights)) 1 else eval(parse(text = weights), new)
  labels <- attr(terms(m), "term.labels")
  tests <- Anova(m)[labels, ]
  covariances <- list(
    hc3 = vcovHC(m, "HC3"), hac = NeweyWest(m, lag = 3, prewhite = FALSE, adjust = TRUE),
    hac_7 = NeweyWest(m, lag = 7, prewhite = FALSE, adjust = TRUE), cluster = vcovCL(m, floor(parts$speed), type = "HC1")
  )
  slopes <- diag(length(coef(m)))[names(coef(m)) != "(Intercept)", , drop = FALSE]
  several <- length(attr(terms(m), "term.labels")) > 1 && attr(terms(m), "intercept") == 1
  list(
    formula = formula, weights = weights, coefficients = unname(cbind(coef(s), confint(m))),
    r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, residual_sd = s$sigma, f = unname(s$fstatistic[1]),
    aic = AIC(m), bic = BIC(m),
    robust = sapply(c("HC0", "HC1", "HC2", "HC3"), function(k) unname(sqrt(diag(vcovHC(m, k)))), simplify = FALSE),
    predictions = unname(cbind(predict(m, new, interval = "confidence"), predict(m, new, interval = "prediction", weights = w)[, -1])),
    rows = unname(cbind(fitted(m), resid(m), hatvalues(m), rstandard(m), rstudent(m), cooks.distance(m)))[1:4, ],
    press = sum((weighted.residuals(m) / (1 - hatvalues(m)))^2),
    term_ss = I(tests$`Sum Sq`), term_f = I(tests$`F value`), term_p = I(tests$`Pr(>F)`),
    sandwiches = lapply(covariances, function(v) list(
      std_errors = unname(sqrt(diag(v))), wald = linearHypothesis(m, slopes, vcov. = v)$F[2],
      term_f = I(Anova(m, vcov. = v)[labels, "F"])
    )),
    vif = if (several) unname(as.matrix(suppressMessages(vif(m)))[, 1]),
    durbin_watson = if (is.null(weights)) unname(dwtest(m)$statistic),
    breusch_pagan = if (is.null(weights) && several) unname(c(bptest(m)$statistic, bptest(m)$p.value)),
    reset = if (is.null(weights)) unname(resettest(m)$statistic)
  )
}

trace <- function(direction, k) {
  full <- lm(y ~ ., hald)
  start <- if (direction == "backward") full else lm(y ~ 1, hald)
  I(sort(attr(terms(step(start, formula(full), direction = direction, k = k, trace = 0)), "term.labels")))
}

line <- lm(signal ~ conc, standards)
write_json(list(
  models = list(
    describe("size ~ speed + grain + moisture"),
    describe("log(size) ~ speed + I(grain^2) + line"),
    describe("size ~ speed * line + sqrt(moisture)"),
    describe("size ~ log10(speed) + exp(grain/10) + I(speed/moisture - 2*grain)"),
    describe("size ~ speed + grain + moisture", "1/grain^2"),
    describe("size ~ speed + line", "moisture"),
    describe("size ~ 0 + speed + grain"),
    describe("size ~ line + line:speed - 1"),
    describe("size ~ (speed + grain + moisture)^2")
  ),
  steps = list(
    stepwise_aic = trace("both", 2), forward_aic = trace("forward", 2), backward_aic = trace("backward", 2),
    stepwise_bic = trace("both", log(13)), backward_bic = trace("backward", log(13))
  ),
  lack_of_fit = unname(unlist(anova(line, lm(signal ~ factor(conc), standards))[2, c("F", "Pr(>F)")]))
), "tests/data/reference.json", digits = I(15), auto_unbox = TRUE, null = "null", pretty = TRUE)
