"""The integer model, its file, and its execution on the host."""
