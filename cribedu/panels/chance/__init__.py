"""The panels of the two lessons on one card and on two."""
