"""Fixed hidden layers, one in each file. They never learn from the names."""
