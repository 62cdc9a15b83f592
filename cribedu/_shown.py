"""How results appear in a notebook."""


class Shown:
    """A result that a notebook draws as cards or a table."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from cribedu import display  # Late, so that the core never depends on it.

        return display.to_html(self)
