"""Training for cut-out gestures: features, estimators, and lowering them to integers."""
