"""Logic gates from step units, in plain Python so that `gates` starts without NumPy.

A truth table lists a function's outputs with the inputs counting up in binary. So XOR is
(0, 1, 1, 0), for the rows 00, 01, 10 and 11.
"""

from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

Row = tuple[int, ...]  # bits: a row of inputs, a layer's outputs, or a whole truth table

# Sums are rounded to this many decimals, so that 0.1 + 0.2 - 0.3 is 0, as it is on paper.
SUM_DECIMALS = 12


class Units(NamedTuple):
    """A layer of units step(w . x + b), where step(y) = 1 if y > 0, else 0."""

    weights: Sequence[Sequence[float]]  # a row for each unit
    biases: Sequence[float]

    def sums(self, row: Row) -> list[float]:
        """Return each unit's pre-activation w . x + b."""
        return [
            round(_dot(weights, row) + bias, SUM_DECIMALS)
            for weights, bias in zip(self.weights, self.biases, strict=True)
        ]

    def run(self, row: Row) -> Row:
        """Return each unit's output."""
        return tuple(int(total > 0) for total in self.sums(row))


class Proof(NamedTuple):
    """Two rows that give 1 and two that give 0, where both pairs add up to the same vector.

    A unit's pre-activations then have the same total on both pairs. That total cannot be both
    above 0 and at most 0, so no single unit gets all four rows right.
    """

    ones: tuple[Row, Row]
    zeros: tuple[Row, Row]


class Gate(NamedTuple):
    """A function of named inputs, with units that compute it."""

    name: str
    inputs: Sequence[str]
    layers: Sequence[Units]

    def outputs(self) -> Row:
        """Return the truth table, as the units compute it."""
        rows = all_rows(len(self.inputs))
        for layer in self.layers:
            rows = [layer.run(row) for row in rows]
        return tuple(output for (output,) in rows)


_AND = Units([[0.5, 0.5]], [-0.5])
_OR = Units([[0.5, 0.5]], [-0.2])
_NAND = Units([[-0.5, -0.5]], [0.7])
_NAND_AND_OR = Units([*_NAND.weights, *_OR.weights], [*_NAND.biases, *_OR.biases])

CLASSIC = {
    gate.name: gate
    for gate in (
        Gate("AND", "ab", [_AND]),
        Gate("OR", "ab", [_OR]),
        Gate("NAND", "ab", [_NAND]),
        Gate("XOR", "ab", [_NAND_AND_OR, _AND]),
        Gate("NOR", "ab", [Units([[-0.5, -0.5]], [0.2])]),
        Gate("XNOR", "ab", [_NAND_AND_OR, _NAND]),
        Gate("NOT", "a", [Units([[-1]], [0.5])]),
    )
}


def _dot(weights: Sequence[float], row: Row) -> float:
    return sum(weight for weight, bit in zip(weights, row, strict=True) if bit)


def all_rows(inputs: int) -> list[Row]:
    """Return every row of this many bits, counting up in binary."""
    return list(product((0, 1), repeat=inputs))


def input_count(table: Row) -> int:
    """Return n for a truth table of 2^n outputs."""
    return len(table).bit_length() - 1


def rows_of(table: Row) -> list[Row]:
    """Return the rows of inputs that go with a truth table."""
    return all_rows(input_count(table))


def find_proof(table: Row) -> Proof | None:
    """Return four rows that no unit can get right. Up to 8 inputs, None means that one unit can."""
    rows = rows_of(table)
    # Read in base 3, two rows add up without carries, so one integer stands for their vector sum.
    codes = [int(f"{index:b}", 3) for index in range(len(table))]
    ones = [index for index, output in enumerate(table) if output == 1]
    zeros = [index for index, output in enumerate(table) if output == 0]
    ones_by_sum = {codes[i] + codes[j]: (rows[i], rows[j]) for i, j in combinations(ones, 2)}
    for i, j in combinations(zeros, 2):
        total = codes[i] + codes[j]
        if total in ones_by_sum:
            return Proof(ones=ones_by_sum[total], zeros=(rows[i], rows[j]))
    return None
