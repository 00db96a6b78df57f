"""The Corpus tab: loading text, and a page for each way to explore it."""
