"""Drivers, made-up files and independent answers, shared by tests and scripts."""
