"""Turn logic expressions and strings of bits into truth tables. Nothing is evaluated as code."""

import re
from collections.abc import Callable
from operator import and_, or_, xor

from perceptron_cli import limits
from perceptron_cli.errors import InputError
from perceptron_cli.teach.units import Row, all_rows

SPELLINGS = {
    "not": ("!", "~", "¬"),
    "and": ("&", "&&", "*", "∧"),
    "or": ("|", "||", "+", "\N{LOGICAL OR}"),
    "xor": ("^", "⊕", "!="),
    "xnor": ("==",),
    "nand": (),
    "nor": (),
    "0": ("false",),
    "1": ("true",),
    "(": (),
    ")": (),
}
WORDS = {spelling: word for word, others in SPELLINGS.items() for spelling in (word, *others)}

# A value is a whole column of the truth table, one bit for each row. A higher rank binds tighter.
OPERATORS: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "or": (1, or_),
    "nor": (1, lambda a, b: ~(a | b)),
    "xor": (2, xor),
    "xnor": (2, lambda a, b: ~(a ^ b)),
    "and": (3, and_),
    "nand": (3, lambda a, b: ~(a & b)),
}
NOT_RANK = 4


def parse_bits(text: str) -> tuple[list[str], Row]:
    """Return the names of the inputs and the truth table for bits such as "0110"."""
    bits = re.sub(r"[\s,_]", "", text)
    if stray := re.search("[^01]", bits):
        raise InputError(f"--table takes only 0 and 1, but it has '{stray[0]}'.")
    lengths = [2**inputs for inputs in range(1, limits.GATE_INPUTS + 1)]
    if len(bits) not in lengths:
        raise InputError(
            f"--table has a length of {len(bits)}. It needs {', '.join(map(str, lengths[:-1]))} or "
            f"{lengths[-1]}, for 1 input up to the limit of {limits.GATE_INPUTS}."
        )
    return list("abcdefgh"[: lengths.index(len(bits)) + 1]), tuple(map(int, bits))


def parse_expression(text: str) -> tuple[list[str], Row]:
    """Return the names of the inputs, in alphabetical order, and the truth table."""
    limits.check(len(text), limits.EXPRESSION_LENGTH, "characters in the expression")
    tokens = [
        WORDS.get(token.lower(), token) for token in re.findall(r"\w+|&&|\|\||[!=]=|\S", text)
    ]
    names = sorted(
        set(tokens) - set(SPELLINGS), key=lambda name: (name.rstrip("0123456789"), len(name), name)
    )
    for name in names:
        if not name.isidentifier():
            raise InputError(f"'{name}' in the expression is neither an input nor an operator.")
    if not names:
        raise InputError(
            'The expression has no inputs. Try "a and not b", or an option like --xor.'
        )
    limits.check(len(names), limits.GATE_INPUTS, "inputs in the expression")
    rows = all_rows(len(names))
    values = {"0": 0, "1": -1}
    for place, name in enumerate(names):
        values[name] = sum(row[place] << index for index, row in enumerate(rows))

    pending = ["the end", *reversed(tokens)]
    column = _parse(pending, values, rank=1, depth=0)
    _expect(pending, "the end")
    return names, tuple(column >> index & 1 for index in range(len(rows)))


def _parse(pending: list[str], values: dict[str, int], rank: int, depth: int) -> int:
    """Take an operand off the end of `pending`, with all the operators of at least this rank."""
    limits.check(depth, limits.EXPRESSION_DEPTH, "levels of nesting in the expression")
    token = pending.pop()
    if token == "not":
        value = ~_parse(pending, values, NOT_RANK, depth + 1)
    elif token == "(":
        value = _parse(pending, values, 1, depth + 1)
        _expect(pending, ")")
    elif token in values:
        value = values[token]
    else:
        raise InputError(f"The expression needs an input before {_quoted(token)}.")
    while pending[-1] in OPERATORS and OPERATORS[pending[-1]][0] >= rank:
        own_rank, operate = OPERATORS[pending.pop()]
        value = operate(value, _parse(pending, values, own_rank + 1, depth))
    return value


def _expect(pending: list[str], wanted: str) -> None:
    if (token := pending.pop()) != wanted:
        raise InputError(
            f"The expression has {_quoted(token)} where an operator or {_quoted(wanted)} belongs."
        )


def _quoted(token: str) -> str:
    return token if token == "the end" else f"'{token}'"
