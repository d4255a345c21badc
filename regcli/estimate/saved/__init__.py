"""The saved-fit file: a model's sums as exact fractions in JSON. docs/json.md gives the format."""
