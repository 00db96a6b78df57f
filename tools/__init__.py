"""Scripts that make the learned tables in resources/."""
