"""Show activation functions and their values."""

from collections.abc import Mapping, Sequence

from perceptron_cli.show.terminal.output import line, on_terminal, say, table

COMPARED = ("sigmoid", "tanh", "relu", "softmax")


def applied(name: str, inputs: Sequence[float], outputs: Sequence[float], as_json: bool) -> None:
    """Show each value with its output, and for softmax the largest."""
    largest = inputs.index(max(inputs))
    if as_json:
        import json

        fields = {"function": name, "inputs": inputs, "outputs": outputs}
        text = json.dumps(fields | ({"argmax": largest} if name == "softmax" else {}))
        print(text.replace("Infinity", "1e999"))  # JSON has no word for it
        return
    rows = [
        (index, f"{x:.12g}", f"{y + 0:.5f}" if abs(y) < 1e9 else f"{y:g}")
        for index, (x, y) in enumerate(zip(inputs, outputs, strict=True))
    ]
    if on_terminal():
        table("", ["index", "value", name], rows)
    else:
        for row in rows:
            line(*row)
    if name == "softmax":
        say(f"The largest is {outputs[largest]:.5f}, at index {largest}.")


def comparison(curves: Mapping[str, tuple[list[float], list[float]]], as_json: bool) -> None:
    """Show the functions side by side. Softmax is taken over all the points at once."""
    if as_json:
        for name, (xs, ys) in curves.items():
            if name != "softmax":  # its line is the example
                applied(name, xs, ys, as_json)
    elif on_terminal():
        from perceptron_cli.show.terminal.sketches import chart

        chart("Activation functions", curves, (-1.5, 1.5), "x")
    else:
        columns = zip(curves["tanh"][0], *(ys for _, ys in curves.values()), strict=True)
        table("", ["x", *curves], ([f"{x:g}", *(f"{y:.5f}" for y in ys)] for x, *ys in columns))
    if not as_json:
        say("Softmax looks flat here because all 101 points share a total of 1.")
