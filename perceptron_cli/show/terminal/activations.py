"""Show activation functions and their values."""

from collections.abc import Mapping, Sequence

from perceptron_cli.show.terminal.output import facts, line, on_terminal, say, table

COMPARED = ("sigmoid", "tanh", "relu", "softmax")
# The chart has room for tanh, and cuts ReLU off so that it does not flatten the others.
CHART_RANGE = (-1.5, 1.5)
# From this size on, an output is written with an exponent.
LARGE_OUTPUT = 1e9

Curves = Mapping[str, tuple[list[float], list[float]]]  # each function's inputs and outputs


def applied(
    name: str,
    inputs: Sequence[float],
    outputs: Sequence[float],
    as_json: bool,
    cross_entropy: float | None = None,
) -> None:
    """Show each value with its output, and for softmax also which is the largest."""
    argmax = inputs.index(max(inputs))
    if as_json:
        import json

        fields: dict[str, object] = {"function": name, "inputs": inputs, "outputs": outputs}
        if name == "softmax":
            fields["argmax"] = argmax
        if cross_entropy is not None:
            fields["cross_entropy"] = cross_entropy
        # JSON has no word for infinity, but parsers read a number this large as one.
        print(json.dumps(fields).replace("Infinity", "1e999"))
        return

    rows = [
        (index, f"{x:.12g}", _output_text(y))
        for index, (x, y) in enumerate(zip(inputs, outputs, strict=True))
    ]
    if on_terminal():
        table("", ["index", "value", name], rows)
    else:
        for row in rows:
            line(*row)
    if name == "softmax":
        say(f"The largest is {outputs[argmax]:.5f}, at index {argmax}.")
    if cross_entropy is not None:
        facts([("cross-entropy", f"{cross_entropy:.6g}")])


def _output_text(output: float) -> str:
    if abs(output) < LARGE_OUTPUT:
        return f"{output + 0:.5f}"  # Adding 0 turns -0.0 into 0.0.
    return f"{output:g}"


def comparison(curves: Curves, as_json: bool) -> None:
    """Show the functions side by side. Softmax is taken over all the points at once."""
    if as_json:
        for name, (xs, ys) in curves.items():
            # The command's one record for softmax is the worked example, which follows these.
            if name != "softmax":
                applied(name, xs, ys, as_json=True)
        return

    if on_terminal():
        from perceptron_cli.show.terminal.sketches import chart

        chart("Activation functions", curves, y_range=CHART_RANGE, x_label="x")
    else:
        _curve_table(curves)
    say("Softmax looks flat here because all 101 points share a total of 1.")


def _curve_table(curves: Curves) -> None:
    xs, _ = next(iter(curves.values()))  # All the curves have the same inputs.
    rows = [
        [f"{x:g}", *(f"{ys[index]:.5f}" for _, ys in curves.values())] for index, x in enumerate(xs)
    ]
    table("", ["x", *curves], rows)
