"""The memory and the recogniser: how they are fitted, and how they answer."""
