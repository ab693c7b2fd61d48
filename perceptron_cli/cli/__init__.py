"""One thin module for each command. Each imports its work inside its function."""
