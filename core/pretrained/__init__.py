"""Models that others have trained, read through the optional `transformers` package."""
