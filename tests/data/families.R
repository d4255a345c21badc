# Writes families.json. Run it from the top of the project: Rscript tests/data/families.R
suppressMessages({library(fixest); library(sandwich); library(jsonlite)})
d <- read.csv("samples/lots.csv")
d$passed <- d$audit == "pass"
d$stamp <- 1.7e9 + d$heat
tight <- glm.control(1e-14, 100)
numbers <- function(m) {
  m <- update(m, start = coef(m))
  new <- data.frame(heat = 190, line = "B", hours = 8)
  link <- predict(m, new, se.fit = TRUE)
  list(estimate = unname(coef(m)), std_error = unname(sqrt(diag(vcov(m)))),
       deviance = deviance(m), null_deviance = m$null.deviance, aic = AIC(m), bic = BIC(m),
       last_term = tail(anova(m)$Deviance, 1), first_term = drop1(m, ~heat)$Deviance[2] - deviance(m),
       hc3 = unname(sqrt(diag(vcovHC(m)))), cluster = unname(sqrt(diag(vcovCL(m, d$day)))),
       residual = unname(residuals(m)), pearson_residual = unname(residuals(m, "pearson")),
       leverage = unname(hatvalues(m)), std_residual = unname(rstandard(m)), cooks_d = unname(cooks.distance(m)),
       predicted = m$family$linkinv(link$fit + c(0, -1, 1) * qnorm(0.975) * link$se.fit))
}
quasi <- glm(made ~ heat + line, quasipoisson, d, control = tight)
within <- function(...) {
  m <- feols(..., data = d, fixef.rm = "none")
  list(estimate = unname(coef(m)), std_error = unname(se(m)), p_value = unname(pvalue(m)),
       r_squared = unname(r2(m, "r2")), within_r_squared = unname(r2(m, "wr2")))
}
write_json(list(
  labels = numbers(glm(passed ~ heat + line, binomial, d, control = tight)),
  trials = numbers(glm(cbind(rejects, made - rejects) ~ heat + line, binomial, d, control = tight)),
  counts = numbers(glm(stops ~ heat + line + offset(log(hours)), poisson, d, control = tight)),
  quasi = list(std_error = unname(sqrt(diag(vcov(quasi)))),
               p_value = anova(update(quasi, . ~ 1), quasi, test = "F")$`Pr(>F)`[2]),
  absorbed = list(
    plain = within(rejects ~ heat + line | day, vcov = "iid"),
    weighted = within(rejects ~ heat + line | day, vcov = "iid", weights = ~hours),
    hc1 = within(rejects ~ heat + line | day, vcov = "hetero"),
    nested = within(rejects ~ heat + line | day, cluster = ~day),
    crossed = within(rejects ~ heat + line | day, cluster = ~stops),
    singletons = within(rejects ~ heat + line | made, cluster = ~made))
), "tests/data/families.json", digits = NA, auto_unbox = TRUE)
