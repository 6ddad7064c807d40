"""What boards offer, and what a model costs on them."""
