"""The Editor tab, and its text field."""
