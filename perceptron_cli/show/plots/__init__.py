"""Plot files."""
