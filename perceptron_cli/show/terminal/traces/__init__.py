"""Show what `trace` did: the rule in words, each step, and the result."""
