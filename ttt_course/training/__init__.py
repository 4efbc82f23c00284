"""`ttt train`: training an agent so that it can stop at any moment, and be saved."""
