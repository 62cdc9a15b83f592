"""Use a widget with no kernel: messages in, text out."""

import html
import re


def send(widget, action, *values, **fields):
    for value in values or [""]:
        widget._handle_custom_msg({"action": action, "value": value, "fields": fields}, [])


def text(widget):
    return html.unescape(re.sub("<[^>]+>", "", widget._markup))
