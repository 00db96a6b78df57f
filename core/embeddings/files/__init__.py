"""Other programs' files of word vectors."""
