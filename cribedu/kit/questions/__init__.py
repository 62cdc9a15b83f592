"""Everything that a learner is asked, and how it is marked. Start reading at `question.py`."""
