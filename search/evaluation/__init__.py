"""Measures search on labelled photos, with simulated staff. The labels only ever reach the staff and the score."""
