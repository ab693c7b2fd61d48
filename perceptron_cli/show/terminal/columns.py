"""Say how each column of a model's table was read, so that a colleague knows what to supply."""

from collections import defaultdict

from perceptron_cli.errors import listing
from perceptron_cli.inputs.columns import value_spans
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.table import Table

MOST_DESCRIBED = 40  # More columns than this are only listed, by their type.


def column_facts(table: Encoding) -> list[tuple[str, str]]:
    if not isinstance(table, Table) or not table.heading:
        return []
    in_file_order = sorted(range(len(table.columns)), key=lambda at: table.columns[at].position)
    if len(in_file_order) > MOST_DESCRIBED or table.ranges is None:
        by_kind = defaultdict(list)
        for at in in_file_order:
            by_kind[table.columns[at].kind].append(table.columns[at].name)
        return [("columns", f"{kind}: {listing(names)}") for kind, names in by_kind.items()]

    spans = value_spans(table.columns)
    facts = []
    for at in in_file_order:
        column = table.columns[at]
        text = f"{column.name} holds {column.description(*table.ranges[:, spans[at]])}"
        if at in table.with_gaps:
            text += ", or missing"
        if not column.required:
            text += "; a cue may leave it out"
        facts.append(("column", text))
    return facts
