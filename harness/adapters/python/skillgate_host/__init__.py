"""Serves a Python module to skillgate, with the standard library alone."""
