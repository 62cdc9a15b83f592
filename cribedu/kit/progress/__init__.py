"""The log of what a learner did: its typed entries, and its format. See docs/progress.md."""
