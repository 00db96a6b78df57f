"""A fair contest of language models on one text."""
