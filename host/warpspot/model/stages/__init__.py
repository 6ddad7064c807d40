"""The parts that kinds of model share."""
