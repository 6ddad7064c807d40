"""Delimited text, however it was saved or printed."""
