"""The counter, the pegging checker, the discard adviser and the analyser, for a real game."""

from dataclasses import dataclass, replace
from typing import Self

from markupsafe import Markup

from cribedu.display.html import NOTHING, div, tag, verdict
from cribedu.notation import CribbageError
from cribedu.panels import Event, Panel
from cribedu.panels import _controls as ui
from cribedu.panels.analyser import AnalyserPanel
from cribedu.panels.counter import CounterPanel
from cribedu.panels.tools import _links
from cribedu.panels.tools._checker import CheckerPanel
from cribedu.panels.trainer import AdviserPanel

_LABELS = {"0": "Count", "1": "Pegging", "2": "Discard", "3": "Analyse"}


@dataclass(frozen=True)
class ToolsPanel(Panel):
    tools: tuple[_links.Tool, ...]
    """Each keeps its cards while another is in use."""
    showing: int = 0
    page: str = ""
    """Its address, when it is on the site."""
    bad_link: str = ""

    @classmethod
    def start(cls, address: str = "") -> Self:
        page, _, fragment = address.partition("#")
        tools = CounterPanel.start(), CheckerPanel.start(), AdviserPanel.start()
        empty = cls((*tools, AnalyserPanel.start()), page=page)
        try:
            return (
                empty.using(_links.tool_for(fragment)) if _links.is_for_a_tool(fragment) else empty
            )
        except CribbageError as error:
            return replace(empty, bad_link=f"That link could not be opened. {error}")

    def using(self, tool: _links.Tool) -> Self:
        place = [type(each) for each in self.tools].index(type(tool))
        tools = (*self.tools[:place], tool, *self.tools[place + 1 :])
        return replace(self, tools=tools, showing=place, bad_link="")

    def apply(self, event: Event) -> Self:
        if event.action == "tool" and int(event.value) == self.showing:
            return self
        if event.action == "tool":
            return self.using(self.tools[int(event.value)])
        return self.using(self.tools[self.showing].apply(event))

    def draw(self) -> Markup:
        # A link that could not be opened stays in the address, so that it can be put right.
        address = None if self.bad_link else _links.address_of(self.tools[self.showing])
        return tag(
            "div",
            ui.box("row", ui.switch("Tool", "tool", _LABELS, str(self.showing))),
            div(verdict(False, self.bad_link) if self.bad_link else ""),
            tag("div", self.tools[self.showing].draw(), data_key=self.showing),
            self._link(),
            kind="cb-tools",
            data_fragment=address,
        )

    def _link(self) -> Markup:
        if not (self.page and _links.has_cards(tool := self.tools[self.showing])):
            return NOTHING
        link = f"{self.page}#{_links.address_of(tool)}"
        return ui.box("link", "To share these cards, copy this link: ", tag("a", link, href=link))

    def picture(self) -> Markup:
        return self.tools[self.showing].picture()
