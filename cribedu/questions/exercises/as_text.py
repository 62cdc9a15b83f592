"""An answer from a notebook, as it would be typed in a box."""


def as_text(answer: object) -> str:
    """Text that is marked as the answer itself is. A function can only be named."""
    if callable(answer):
        return f"<function {getattr(answer, '__name__', '')}>"
    if isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[0], tuple | list):
        return " | ".join(map(as_text, answer))  # A hand and its starter, from `find_hands`.
    if isinstance(answer, tuple | list | set):
        return ", ".join(map(as_text, answer))
    try:
        return str(answer).encode(errors="replace").decode()
    except ValueError:  # Python will not write out a number that has thousands of digits.
        return "a huge number"
