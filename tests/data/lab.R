# Writes lab.json. Run it from the top of the project: Rscript tests/data/lab.R
suppressMessages({library(mcr); library(jsonlite)})
set.seed(1)
# Whole numbers, in which mcr tells ties and slopes of -1 exactly.
compare <- function(n, top, noise) {
  x <- round(runif(n, 4 * noise, top))
  y <- round(1.1 * x + rnorm(n, 0, noise))
  line <- function(...) unname(mcreg(x, y, ...)@para[, c(1, 3, 4)])
  list(x = x, y = y,
       passing_bablok = line(method.reg = "PaBa", method.ci = "analytical"),
       deming = line(method.reg = "Deming", method.ci = "jackknife", error.ratio = 2))
}
invisible(capture.output(agree <- Map(compare, c(9, 12, 30, 31, 400), c(200, 200, 200, 20, 50), c(10, 10, 10, 1, 3))))
write_json(list(agree = agree), "tests/data/lab.json", digits = NA)
