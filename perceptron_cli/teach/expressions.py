"""Turn logic expressions and strings of bits into truth tables. Nothing is evaluated as code.

While an expression is parsed, a value is a whole column of the truth table: an integer with bit i
for row i. One bitwise operation therefore evaluates an operator on all the rows at once.
"""

import re
from collections.abc import Callable
from operator import and_, or_, xor
from string import ascii_lowercase, digits
from typing import NamedTuple

from perceptron_cli import limits
from perceptron_cli.errors import InputError
from perceptron_cli.teach.units import Row, all_rows, input_count

# Each word of the language, with its other spellings.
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

# A token is a word, an operator of two characters, or any other single character.
TOKEN = r"\w+|&&|\|\||[!=]=|\S"
# This follows the last token. It has a space, so no real token equals it, and errors can quote it.
END = "the end"
# In two's complement, -1 has every bit set.
CONSTANT_COLUMNS = {"0": 0, "1": -1}


class Operator(NamedTuple):
    """A binary operator. One of higher precedence binds more tightly."""

    precedence: int
    apply: Callable[[int, int], int]


OPERATORS = {
    "or": Operator(1, or_),
    "nor": Operator(1, lambda a, b: ~(a | b)),
    "xor": Operator(2, xor),
    "xnor": Operator(2, lambda a, b: ~(a ^ b)),
    "and": Operator(3, and_),
    "nand": Operator(3, lambda a, b: ~(a & b)),
}
LOWEST_PRECEDENCE = 1
NOT_PRECEDENCE = 4


def parse_bits(text: str) -> tuple[list[str], Row]:
    """Return the names of the inputs and the truth table for bits such as "0110"."""
    bits = re.sub(r"[\s,_]", "", text)
    stray = re.search("[^01]", bits)
    if stray:
        raise InputError(f"--table takes only 0 and 1, but it has '{stray[0]}'.")
    lengths = [2**inputs for inputs in range(1, limits.GATE_INPUTS + 1)]
    if len(bits) not in lengths:
        raise InputError(
            f"--table has a length of {len(bits)}. It needs {', '.join(map(str, lengths[:-1]))} or "
            f"{lengths[-1]}, for 1 input up to the limit of {limits.GATE_INPUTS}."
        )
    table = tuple(map(int, bits))
    return list(ascii_lowercase[: input_count(table)]), table


def parse_expression(text: str) -> tuple[list[str], Row]:
    """Return the names of the inputs, in alphabetical order, and the truth table."""
    limits.check(len(text), limits.EXPRESSION_LENGTH, "characters in the expression")
    tokens = [WORDS.get(token.lower(), token) for token in re.findall(TOKEN, text)]
    names = _input_names(tokens)

    rows = all_rows(len(names))
    columns = dict(CONSTANT_COLUMNS)
    for place, name in enumerate(names):
        columns[name] = sum(row[place] << index for index, row in enumerate(rows))

    stack = [END, *reversed(tokens)]
    result = _evaluate(stack, columns, LOWEST_PRECEDENCE, depth=0)
    _expect(stack, END)
    return names, tuple((result >> index) & 1 for index in range(len(rows)))


def _input_names(tokens: list[str]) -> list[str]:
    """Return the sorted tokens that are not words of the language, if they can all be inputs."""
    names = sorted(set(tokens) - set(SPELLINGS), key=_natural_order)
    for name in names:
        if not name.isidentifier():
            raise InputError(f"'{name}' in the expression is neither an input nor an operator.")
    if not names:
        raise InputError(
            'The expression has no inputs. Try "a and not b", or an option like --xor.'
        )
    limits.check(len(names), limits.GATE_INPUTS, "inputs in the expression")
    return names


def _natural_order(name: str) -> tuple[str, int, str]:
    """Sort alphabetically, but with x2 before x10."""
    return name.rstrip(digits), len(name), name


def _evaluate(stack: list[str], columns: dict[str, int], precedence: int, depth: int) -> int:
    """Pop an operand and all the operators of at least this precedence, and return their column.

    This is precedence climbing. The next token is at the end of `stack`.
    """
    limits.check(depth, limits.EXPRESSION_DEPTH, "levels of nesting in the expression")
    token = stack.pop()
    if token == "not":
        left = ~_evaluate(stack, columns, NOT_PRECEDENCE, depth + 1)
    elif token == "(":
        left = _evaluate(stack, columns, LOWEST_PRECEDENCE, depth + 1)
        _expect(stack, ")")
    elif token in columns:
        left = columns[token]
    else:
        raise InputError(f"The expression needs an input before {_quoted(token)}.")

    while stack[-1] in OPERATORS and OPERATORS[stack[-1]].precedence >= precedence:
        operator = OPERATORS[stack.pop()]
        # The right side takes only tighter operators, so equal ones group from the left.
        right = _evaluate(stack, columns, operator.precedence + 1, depth)
        left = operator.apply(left, right)
    return left


def _expect(stack: list[str], wanted: str) -> None:
    token = stack.pop()
    if token != wanted:
        raise InputError(
            f"The expression has {_quoted(token)} where an operator or {_quoted(wanted)} belongs."
        )


def _quoted(token: str) -> str:
    return token if token == END else f"'{token}'"
