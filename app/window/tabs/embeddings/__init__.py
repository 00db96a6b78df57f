"""The Embeddings tab, and its pages."""
