"""Word vectors: training, neighbours, projection and files."""
