"""Training: staff answer, a tap each, what the search is least sure of."""
