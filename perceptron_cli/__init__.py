"""Store pictures in a perceptron, recall them from a cue, and see why it works."""

__version__ = "1.0.0"
