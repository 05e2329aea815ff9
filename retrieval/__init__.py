"""Image retrieval as arrays in, arrays out. Nothing here imports Django."""
