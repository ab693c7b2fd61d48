"""Logic gates from step units."""
