"""Undo damage to a cue before the network sees it."""
