"""Term weights and search."""
