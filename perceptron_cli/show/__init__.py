"""What the user sees: lines, tables, terminal pictures and plot files."""
