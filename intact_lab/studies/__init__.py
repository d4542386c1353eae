"""The paper's evaluation, on any pages."""
