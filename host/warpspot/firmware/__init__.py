"""A model becomes C, a PlatformIO project and a linked image."""
