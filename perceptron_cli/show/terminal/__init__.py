"""Text and pictures for a terminal, and plain lines for a pipe."""
