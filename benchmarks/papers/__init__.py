"""Measures the five published systems against their papers, and writes docs/papers.md."""

from benchmarks.apart import start_django

start_django()  # Suites are read and described by the code of `evaluate`.
