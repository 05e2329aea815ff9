"""Measures the five published systems against their papers, and writes docs/papers.md."""
