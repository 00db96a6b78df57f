"""A vector for each occurrence of a word, and the map on which its senses fall apart."""
