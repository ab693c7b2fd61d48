"""What every model has: the forward pass, answers, training and evaluation."""
