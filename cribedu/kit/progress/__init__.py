"""The log of what a learner did: its entries, its format and its copies. See docs/progress.md."""
