"""Tests by subject. `support` has what they share, and `scripts` is for maintainers."""
