"""The N-grams tab and its pages."""
