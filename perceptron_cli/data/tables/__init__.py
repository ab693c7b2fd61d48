"""Tables, from bytes to columns."""
