"""Whether a fit can be trusted: a second pass, a sample of its rows, and the findings from them."""
