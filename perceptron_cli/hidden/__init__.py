"""Fixed hidden layers, one file each, and the choice among them."""
