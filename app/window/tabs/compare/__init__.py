"""The Compare tab, and its pages."""
