"""Exact answers about the whole deck, by counting and never by sampling."""
