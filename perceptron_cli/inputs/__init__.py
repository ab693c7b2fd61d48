"""Examples, and the encodings that turn them into the inputs of a network."""
