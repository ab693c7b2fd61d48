"""The maths. Nothing here reads, writes or prints."""
