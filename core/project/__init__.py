"""Projects: corpora, models and the editor's text, together in one folder."""
