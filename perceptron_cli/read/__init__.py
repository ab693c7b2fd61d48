"""Read pictures, folders, arrays and tables."""
