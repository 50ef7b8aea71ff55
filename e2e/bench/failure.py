"""The end of a run whose figures could not be trusted."""


class BenchmarkError(Exception):
    """Something did not converge, or did not happen in the way that a measure relies on."""
