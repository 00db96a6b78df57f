"""From files to a tokenised corpus, and the views that models take of it."""
