"""Figures fit for a paper, from the tables of studies."""
