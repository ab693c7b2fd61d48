"""The stated limits. docs/inputs.md lists them."""

from perceptron_cli.errors import InputError

PICTURE_PIXELS = 250_000_000
WORKING_PIXELS = 1024 * 1024
FILE_BYTES = 4 * 2**30
PAIRS = 10_000
NAMES = 10_000
COLUMNS = 20_000
SPARSE_SHEET_CELLS = 1_000_000
UNITS = 16_384
HIDDEN_LAYERS = 8
FILTERS = 448
DENSE_WEIGHTS = 2**27
GATE_INPUTS = 8
TRACE_STEPS = 1_000_000
TRACE_CHANGES = 5_000_000
EXPRESSION_DEPTH = 100
EXPRESSION_LENGTH = 100_000
CAPACITY_INPUTS = 500
TRIALS = 10_000


def check(count: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse a count that is past its limit."""
    if count > limit:
        raise InputError(
            f"Too many {what}: {count:,}, and the limit is {limit:,}. {advice}".strip()
        )
