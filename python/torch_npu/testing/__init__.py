"""Helpers for tests of operators."""
