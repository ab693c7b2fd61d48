"""Small integer weights for any truth table: one unit where that is enough, or else two layers.

A row's index in the table is its inputs read as a binary number. So flipping one bit of the index
gives a neighbouring row, which differs in one input.
"""

from collections.abc import Sequence
from itertools import count, pairwise, product
from operator import mul

from perceptron_cli.teach.units import Gate, Row, Units, find_proof, input_count, rows_of


def design(name: str, inputs: Sequence[str], table: Row) -> Gate:
    """Return a gate that computes the table, checked on every row."""
    if find_proof(table) is None:
        layers = [_one_unit(table)]
    else:
        networks = [
            _counting_network(table),
            _sum_of_products(table, output=1),
            _sum_of_products(table, output=0),
        ]
        layers = min((network for network in networks if network), key=_hidden_unit_count)
    gate = Gate(name, inputs, layers)
    if gate.outputs() != table:
        raise ArithmeticError(f"the weights found for {name} do not give its truth table")
    return gate


def _hidden_unit_count(layers: list[Units]) -> int:
    return len(layers[0].biases)


def _weighted_sums(weights: Sequence[int]) -> list[int]:
    """Return w . x for every row, in table order."""
    sums = [0]
    # Each input doubles the table: first the rows where it is 0, then those where it is 1.
    for weight in reversed(weights):
        sums += [total + weight for total in sums]
    return sums


def _fitting_bias(weights: Sequence[int], table: Row) -> int | None:
    """Return a bias with which these weights give the table, or None if there is none."""
    sums_and_outputs = list(zip(_weighted_sums(weights), table, strict=True))
    # If every row gives 1, the weights are zero, and any negative threshold will do.
    threshold = max((total for total, output in sums_and_outputs if output == 0), default=-1)
    if all(total > threshold for total, output in sums_and_outputs if output == 1):
        return -threshold
    return None


def _can_give(weights: Sequence[int], table: Row) -> bool:
    return _fitting_bias(weights, table) is not None


def _one_unit(table: Row) -> Units:
    """Learn weights for a separable table, and then make them small enough to read."""
    weights = _perceptron_weights(table)
    weights = _coarsest_rounding(weights, table)
    weights = _shrunk_towards_zero(weights, table)
    bias = _fitting_bias(weights, table)
    assert bias is not None
    return Units([weights], [bias])


def _perceptron_weights(table: Row) -> list[int]:
    """Run the perceptron rule, on bits coded as -1 and +1, until its weights can give the table.

    Only rows with a neighbour of the other output are shown, because they decide all the rest.
    """
    width = input_count(table)
    # Each example ends in a constant 1 for the bias, and is multiplied by its target's sign. The
    # unit is then right exactly where its dot product with the example is positive.
    examples = []
    for index, row in enumerate(rows_of(table)):
        if any(_flip_changes_output(table, index, bit) for bit in range(width)):
            target_sign = 2 * table[index] - 1
            examples.append([target_sign * (2 * value - 1) for value in (*row, 1)])

    weights = [0] * (width + 1)
    while not _can_give(weights[:-1], table):
        for example in examples:
            if sum(map(mul, weights, example)) <= 0:
                weights = [weight + x for weight, x in zip(weights, example, strict=True)]
    return weights[:-1]


def _flip_changes_output(table: Row, index: int, bit: int) -> bool:
    """Say whether flipping one input of a row changes the output. Bit 0 is the last input."""
    return table[index ^ (1 << bit)] != table[index]


def _coarsest_rounding(weights: list[int], table: Row) -> list[int]:
    """Scale the largest weight to 0, 1/2, 1, 3/2 and so on, until the rounded weights work."""
    largest = max(map(abs, weights)) or 1
    roundings = (
        [round(weight * halves / (2 * largest)) for weight in weights] for halves in count()
    )
    return next(rounded for rounded in roundings if _can_give(rounded, table))


def _shrunk_towards_zero(weights: list[int], table: Row) -> list[int]:
    """Move any subset of the weights one step towards zero, for as long as they still work."""
    while True:
        for candidate in product(*map(_smaller_or_same, weights)):
            if list(candidate) != weights and _can_give(candidate, table):
                weights = list(candidate)
                break
        else:
            return weights


def _smaller_or_same(weight: int) -> tuple[int, ...]:
    if weight > 0:
        return weight - 1, weight
    if weight < 0:
        return weight + 1, weight
    return (0,)


def _counting_network(table: Row) -> list[Units] | None:
    """Return two layers for an output that depends only on a count of the inputs, as parity does.

    Some inputs may count negatively. The hidden units all compute that count, and one switches on
    wherever the output changes. Return None for any other table.
    """
    matters = [
        any(_flip_changes_output(table, index, bit) for index in range(len(table)))
        for bit in reversed(range(input_count(table)))
    ]
    possible_counts = sum(matters) + 1
    weight_choices = [(1, -1) if input_matters else (0,) for input_matters in matters]
    for weights in product(*weight_choices):
        counts_and_outputs = sorted(set(zip(_weighted_sums(weights), table, strict=True)))
        if len(counts_and_outputs) != possible_counts:
            continue  # Some count occurs with both outputs.

        hidden_biases = []
        output_weights = []
        for (level, output), (_, next_output) in pairwise(counts_and_outputs):
            if next_output != output:
                hidden_biases.append(-level)
                output_weights.append(next_output - output)
        _, first_output = counts_and_outputs[0]
        hidden = Units([list(weights) for _ in hidden_biases], hidden_biases)
        return [hidden, Units([output_weights], [first_output])]
    return None


def _sum_of_products(table: Row, output: int) -> list[Units]:
    """Return two layers in which each hidden unit is an AND term, and the last unit joins them.

    A greedy set cover picks the terms, so that together they fire on just the rows that give
    `output`. Sets of rows are bit masks, with bit i for row i.
    """
    uncovered = sum(1 << index for index, value in enumerate(table) if value == output)
    implicants = {term: rows for term, rows in _and_terms(table).items() if rows & ~uncovered == 0}
    chosen = []
    while uncovered:
        best = max(implicants, key=lambda term: (implicants[term] & uncovered).bit_count())
        chosen.append(best)
        uncovered &= ~implicants[best]

    # A term's sum is at its highest, its number of plain inputs, only where the whole term holds.
    hidden = Units([list(term) for term in chosen], [1 - term.count(1) for term in chosen])
    if output == 1:
        return [hidden, Units([[1] * len(chosen)], [0])]  # OR
    return [hidden, Units([[-1] * len(chosen)], [1])]  # NOR


def _and_terms(table: Row) -> dict[Row, int]:
    """Return every AND term over the table's inputs, with a bit mask of the rows where it fires.

    A term has a weight for each input: 1 if it must be on, -1 if it must be off, and 0 for either.
    """
    rows = rows_of(table)
    every_row = (1 << len(rows)) - 1
    terms: dict[Row, int] = {(): every_row}
    for place in range(input_count(table)):
        input_on = sum(1 << index for index, row in enumerate(rows) if row[place])
        allowed_by_weight = {0: every_row, 1: input_on, -1: ~input_on}
        terms = {
            (*term, weight): fires_on & allowed
            for term, fires_on in terms.items()
            for weight, allowed in allowed_by_weight.items()
        }
    return terms
