"""The Embeddings tab, and its map."""
