"""Small neural networks: fitting them, rounding them to bytes, and varied copies of examples to fit them on."""
