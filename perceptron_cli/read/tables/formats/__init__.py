"""Turn each format of table into a `Grid` of cells. `detection.py` chooses the reader."""
