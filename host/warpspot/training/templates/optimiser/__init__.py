"""Constrained many-objective search by C-MOEA/DD. It knows nothing of gestures."""
