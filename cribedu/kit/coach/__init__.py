"""A learner's game against the computer, and the coach who watches it."""
