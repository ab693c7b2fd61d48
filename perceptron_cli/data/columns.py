"""Turn a table's columns into inputs and labels, in the same way for storing and for cues."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.model import Column, Encoding
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.scaling import standardise
from perceptron_cli.data.cells import header_key, is_number, number, value_key
from perceptron_cli.data.layout import Layout, find_layout
from perceptron_cli.data.tables import Table, Text, merged_text
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener

MOST_VALUES = 200  # of one text column: the commonest get an input each


def read_labelled(
    data: bytes, name: str, label: str | None, encoding: Encoding | None, listener: Listener
) -> tuple[Encoding, Array, Text]:
    """Return the encoding, found now if none is given, and the inputs and label of each row."""
    known = [*(encoding.header if encoding else ()), *([label] if label else [])]
    layout = find_layout(data, name, known, listener)
    if layout.width < 2:
        raise InputError(f"{name} has one column. Separate them with commas, semicolons or tabs.")
    if encoding and encoding.label:
        place = _chosen(layout, label) if label else _places(layout, encoding, [encoding.label])[0]
        encoding = _matched(layout, encoding)
        table = Table(layout, [place, *_text_places(encoding)])
    else:
        place = _chosen(layout, label) if label else layout.width - 1
        table = Table(layout, [place])
        while (
            not label
            and place
            and not layout.header[place : place + 1] > [""]
            and table.text(place).values == [""]
        ):
            place -= 1  # a separator at the end of each row leaves an empty column
            table = Table(layout, [place])
    labels = _labels(table, place, listener)
    if encoding is None:
        if not label:
            _refuse_measurement(layout, place, labels)
        columns = _input_columns(table, place, listener)
        target = Column(layout.title(place), place)
        encoding = Encoding("table", (), columns=columns, label=target, header=layout.header)
    encoding, inputs = _inputs(table, encoding, listener)
    if "" in labels.values:
        gap = labels.values.index("")
        kept = labels.codes != gap
        if not kept.any():
            raise InputError(f"{layout.title(place)} of {name} is empty. Choose with --label.")
        rows = listing((np.flatnonzero(~kept) + 1).tolist())
        listener.note(f"Left out {counted((~kept).sum(), 'row')} of {name} with no label: {rows}.")
        codes = labels.codes[kept]
        inputs, labels = inputs[kept], Text([v for v in labels.values if v], codes - (codes > gap))
    return encoding, inputs, labels


def read_cues(data: bytes, name: str, encoding: Encoding, listener: Listener) -> Array:
    """Return the inputs for each row of a table, which need not have the label."""
    layout = find_layout(data, name, encoding.header, listener)
    encoding = _matched(layout, encoding)
    return _inputs(Table(layout, _text_places(encoding)), encoding, listener)[1]


def _chosen(layout: Layout, label: str) -> int:
    """Return the position of the column that --label names or numbers."""
    keys = [header_key(title) for title in layout.header]
    if keys.count(header_key(label)) == 1:
        return keys.index(header_key(label))
    if re.fullmatch(r"[0-9]{1,9}", label) and 1 <= int(label) <= layout.width:
        return int(label) - 1
    names = f"one of {listing(layout.header, 20)}, or " if layout.header else ""
    raise InputError(
        f"--label {label} is not one column of {layout.name}. "
        f"Give {names}a number from 1 to {layout.width}."
    )


def _labels(table: Table, place: int, listener: Listener) -> Text:
    text = table.text(place)
    labels = merged_text([re.sub(r"^(-?\d+)[.,]0+$", r"\1", v) for v in text.values], text.codes)
    keys = Counter(value_key(value).rstrip(".") for value in labels.values)
    if alike := [value for value in labels.values if keys[value_key(value).rstrip(".")] > 1]:
        listener.note(f"These labels are spelled alike but count as different: {listing(alike)}.")
    return labels


def _refuse_measurement(layout: Layout, place: int, labels: Text) -> None:
    """Refuse a default label that has fractions, years, or many values that hardly repeat."""
    given = [value for value in labels.values if value]
    scattered = len(given) > 10 and np.mean(labels.counts() <= 2) > 0.25
    measured = False
    if given and all(map(is_number, given)):
        values = np.array(
            [number(value, layout.decimal or ".") or 0.5 * ("," in value) for value in given]
        )
        measured = (
            (values % 1).any() or values.min() > 1000 or len(given) > 2 * len(labels.codes) ** 0.5
        )
    if scattered or measured:
        raise InputError(
            f"The last column of {layout.name} ({layout.title(place)}: {listing(given, 3)}) looks "
            "like a measurement, not a label. Name the label's column with --label."
        )


def _input_columns(table: Table, label: int, listener: Listener) -> list[Column]:
    """Return the columns that can say something of the label."""
    layout, columns, unused = table.layout, [], []
    for position in range(layout.width):
        title = layout.title(position)
        if position == label:
            continue
        if table.mostly_numbers(position):
            if _counts_rows(table, position):
                unused.append(f"{title} (it numbers the rows)")
            else:
                columns.append(Column(title, position))
            continue
        text = _keyed(table.text(position))
        counts = {v: n for v, n in zip(text.values, text.counts().tolist(), strict=True) if v}
        common = sorted((v for v in counts if counts[v] > 1), key=lambda v: (-counts[v], v))
        if 2 * sum(counts[value] for value in common) > sum(counts.values()):
            columns.append(Column(title, position, sorted(common[:MOST_VALUES])))
        elif counts or (layout.header and layout.header[position]):
            unused.append(f"{title} ({'its text hardly repeats' if counts else 'it is empty'})")
    if unused:
        listener.note(f"Not used as inputs: {listing(unused)}.")
    if not columns:
        raise InputError(f"{layout.name} has no column to use as an input.")
    # Sorted, so that the order of a file's columns changes no answer.
    return sorted(columns, key=lambda c: header_key(c.name)) if layout.header else columns


def _counts_rows(table: Table, position: int) -> bool:
    """Spot an index. In a table sorted by label, it would give the answers away."""
    if table.rows < 10 or (position and header_key(table.layout.title(position)) != "id"):
        return False
    values = np.concatenate(table.pieces(position))
    named = header_key(table.layout.title(position)) in ("id", "index") or table.layout.header[
        :1
    ] == [""]
    distinct = len(np.unique(values)) == len(values) and not (values % 1).any()
    return bool(distinct and (named or (len(table.columns) > 2 and (np.diff(values) == 1).all())))


def _keyed(text: Text) -> Text:
    return merged_text([value_key(value) for value in text.values], text.codes)


def _text_places(encoding: Encoding) -> list[int]:
    return [column.position for column in encoding.columns if column.values is not None]


def _matched(layout: Layout, encoding: Encoding) -> Encoding:
    """Return the encoding with its columns at the positions that they have in this table."""
    pairs = zip(encoding.columns, _places(layout, encoding, encoding.columns), strict=True)
    return encoding._replace(columns=[column._replace(position=place) for column, place in pairs])


def _places(layout: Layout, encoding: Encoding, wanted: Sequence[Column]) -> list[int]:
    """Find columns by name where both tables have a header, and else by position."""
    assert encoding.label is not None
    if layout.header and encoding.header:
        here, stored = _numbered(layout.header), list(_numbered(encoding.header))
        if missing := [column.name for column in wanted if stored[column.position] not in here]:
            raise InputError(f"{layout.name} has no column named {listing(missing)}.")
        return [here[stored[column.position]] for column in wanted]
    label = encoding.label.position
    width = 1 + max(label, *(column.position for column in encoding.columns))
    if layout.width >= width and layout.width <= max(width + 1, len(encoding.header)):
        return [column.position for column in wanted]
    if layout.width == width - 1 and encoding.label not in wanted:
        return [column.position - (column.position > label) for column in wanted]
    raise InputError(
        f"{layout.name} has {counted(layout.width, 'column')}, and no header to match them by. "
        f"The model was made from {width}, of which the label is column {label + 1}."
    )


def _numbered(header: Sequence[str]) -> dict[tuple[str, int], int]:
    """Map each column's name, and how many before it share that name, to its position."""
    seen: Counter[str] = Counter()
    places = {}
    for position, key in enumerate(map(header_key, header)):
        places[key, seen[key]] = position
        seen[key] += 1
    return places


def _inputs(table: Table, encoding: Encoding, listener: Listener) -> tuple[Encoding, Array]:
    """Return standardised inputs (M, N). Gaps and rare values get the column's mean."""
    name = table.layout.name
    width = sum(1 if column.values is None else len(column.values) for column in encoding.columns)
    limits.check(width, limits.COLUMNS, f"inputs from {name}")
    limits.check(4 * width * table.rows, limits.FILE_BYTES, f"bytes of inputs from {name}")
    vectors, gaps, rare = [], {}, []
    for column in encoding.columns:
        title = f"{name}, {column.name},"
        if column.values is None:
            pieces = table.pieces(column.position)
            vectors.append((title, pieces))
            gaps[column.name] = sum(np.isnan(p).sum() for p in pieces if p.dtype.kind == "f")
            continue
        text = _keyed(table.text(column.position))
        index = {value: place for place, value in enumerate(column.values)}
        places = np.array([index.get(value, -1) for value in text.values])[text.codes]
        gap = np.float16(np.nan)
        vectors += [(title, [np.where(places < 0, gap, places == p)]) for p in index.values()]
        rare += [f"'{v}' in {column.name}" for v in text.values if v and v not in index]
        gaps[column.name] = sum(n for v, n in zip(text.values, text.counts(), strict=True) if not v)
    if total := sum(gaps.values()):
        where = listing([f"{count:,} in {title}" for title, count in gaps.items() if count])
        listener.note(f"Filled {counted(total, 'missing value')} of {name} with the mean: {where}.")
    if rare:
        listener.note(f"Too rare or new to use, so treated as missing: {listing(rare)}.")
    return standardise(vectors, encoding)
