"""Readers that take the text out of each format. Each imports its library when first used."""
