"""The two papers' tables, beside our own runs of them."""
