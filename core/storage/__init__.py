"""Files of arrays and JSON."""
