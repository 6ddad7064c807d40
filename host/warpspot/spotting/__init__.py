"""Training for endless streams."""
