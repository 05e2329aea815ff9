"""Long-term learning: the examples that searches leave, and the model versions fitted to them."""
