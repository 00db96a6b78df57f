"""What the checker knows of general English, and how it finds real words that are wrong."""
