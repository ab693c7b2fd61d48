"""A table is read in three steps.

1. A library turns the file into cells (`formats/`), and the header is found (`sheet.py`).
2. Each column gets one type, which is saved in the model (`column_types.py`).
3. The types turn cells into numbers, for stored rows and cues alike (`values.py`).
"""
