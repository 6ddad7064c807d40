"""What capture firmware holds in place of a model."""
