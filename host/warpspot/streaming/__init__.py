"""Live samples from a device: reading them, spotting in them, and recording them."""
