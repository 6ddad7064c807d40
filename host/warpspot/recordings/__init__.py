"""The Recording, its units and timing, cutting it by motion, and synthetic motion."""
