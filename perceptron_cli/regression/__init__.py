"""Models of numbers: one linear output unit, with a real target."""
