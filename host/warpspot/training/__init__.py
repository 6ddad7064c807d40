"""Recordings become models: the options, the methods, and a folder for each kind of model."""
