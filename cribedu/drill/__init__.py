"""Practice to mastery: which question comes next, and what a learner has mastered."""
