"""The recogniser: candidates, selection, fitting, calibration and "unknown"."""
