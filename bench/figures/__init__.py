"""Turns the stored results into the tables and charts of the manual."""
