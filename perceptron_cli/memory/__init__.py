"""The memory: storing pairs, repairing damaged cues, and the second look."""
