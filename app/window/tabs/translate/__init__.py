"""The Translate tab, and its pages."""
