"""Small integer weights for any truth table: one unit where that can do, else two layers."""

from collections.abc import Sequence
from itertools import count, pairwise, product
from operator import mul

from perceptron_cli.teach.units import Gate, Row, Units, dot, find_proof, rows_of


def design(name: str, inputs: Sequence[str], table: Row) -> Gate:
    """Return a gate that computes the table, checked on every row."""
    if find_proof(table) is None:
        layers = [_one_unit(table)]
    else:
        choices = [_slices(table), _terms(table, 1), _terms(table, 0)]
        layers = min(filter(None, choices), key=lambda layers: len(layers[0].biases))
    gate = Gate(name, inputs, layers)
    if gate.outputs() != table:
        raise ArithmeticError(f"the weights found for {name} do not give its truth table")
    return gate


def _sums(weights: Sequence[int]) -> list[int]:
    """Return w . x for every row, in table order."""
    sums = [0]
    for weight in reversed(weights):
        sums += [total + weight for total in sums]
    return sums


def _bias(weights: Sequence[int], table: Row) -> int | None:
    """Return a bias with which these weights give the table, if there is one."""
    pairs = list(zip(_sums(weights), table, strict=True))
    highest_zero = max((total for total, output in pairs if not output), default=-1)
    fits = all(total > highest_zero for total, output in pairs if output)
    return -highest_zero if fits else None


def _one_unit(table: Row) -> Units:
    """Find weights by the online rule, then the coarsest rounding of them that still works."""
    weights = _online_weights(table)
    largest = max(map(abs, weights)) or 1
    for steps in count():
        small = [round(weight * steps / (2 * largest)) for weight in weights]
        if _bias(small, table) is not None:
            break
    while smaller := next((w for w in _nudged(small) if _bias(w, table) is not None), None):
        small = smaller
    return Units([small], [_bias(small, table) or 0])


def _nudged(weights: list[int]) -> list[list[int]]:
    """Return the weights with any subset of them moved one step towards zero."""
    choices = [(w - 1, w) if w > 0 else (w + 1, w) if w < 0 else (0,) for w in weights]
    return [list(choice) for choice in product(*choices)][:-1]


def _online_weights(table: Row) -> list[int]:
    """Run the online rule, on bits coded as -1 and +1, until it makes no mistake.

    Only rows with a neighbour of the other output are shown: they decide all the rest.
    """
    rows = rows_of(table)
    width = len(rows[0])
    border = [
        [(2 * bit - 1) * (2 * table[index] - 1) for bit in (*row, 1)]
        for index, row in enumerate(rows)
        if any(table[index ^ 1 << place] != table[index] for place in range(width))
    ]
    weights = [0] * (width + 1)
    while _bias(weights[:-1], table) is None:
        for row in border:
            if sum(map(mul, weights, row)) <= 0:
                weights = [weight + bit for weight, bit in zip(weights, row, strict=True)]
    return weights[:-1]


def _slices(table: Row) -> list[Units] | None:
    """Where the output depends only on a count, as parity does, use a unit for each change."""
    width = len(rows_of(table)[0])
    used = [
        any(table[index] != table[index ^ 1 << place] for index in range(len(table)))
        for place in reversed(range(width))
    ]
    for weights in product(*[(1, -1) if matters else (0,) for matters in used]):
        levels = sorted(set(zip(_sums(weights), table, strict=True)))
        if len(levels) == sum(used) + 1:
            changes = [(low, b - a) for (low, a), (_, b) in pairwise(levels) if a != b]
            hidden = Units([list(weights)] * len(changes), [-low for low, _ in changes])
            return [hidden, Units([[change for _, change in changes]], [levels[0][1]])]
    return None


def _terms(table: Row, output: int) -> list[Units]:
    """Cover the rows that give `output` with few AND terms, a hidden unit each, greedily."""
    rows = rows_of(table)
    wanted = sum(1 << index for index, bit in enumerate(table) if bit == output)
    # A term's weights are 1, -1 or 0 for each input. Its value is the set of rows where it fires.
    terms: dict[Row, int] = {(): (1 << len(table)) - 1}
    for place in range(len(rows[0])):
        ones = sum(1 << index for index, row in enumerate(rows) if row[place])
        terms = {
            (*term, weight): fired & mask
            for term, fired in terms.items()
            for weight, mask in ((0, -1), (1, ones), (-1, ~ones))
        }
    terms = {term: fired for term, fired in terms.items() if not fired & ~wanted}
    chosen = []
    while wanted:
        chosen.append(max(terms, key=lambda term: (terms[term] & wanted).bit_count()))
        wanted &= ~terms[chosen[-1]]
    biases = [1 - dot(term, tuple(weight > 0 for weight in term)) for term in chosen]
    hidden = Units([list(term) for term in chosen], biases)
    return [hidden, Units([[2 * output - 1] * len(chosen)], [1 - output])]
