"""Use a widget with no kernel: messages in, text out."""

import html
import re
from base64 import b64encode


def send(widget, action, *values, **fields):
    for value in values or [""]:
        widget._handle_custom_msg({"action": action, "value": value, "fields": fields}, [])


def text(widget):
    return html.unescape(re.sub("<[^>]+>", "", widget._markup))


def upload(widget, action, files, **fields):
    """Choose files, given as {name: bytes}, as panel.js sends them."""
    for name, data in files.items():
        widget._handle_custom_msg({"upload": name, "piece": b64encode(data)}, [])
    chosen = [{"name": name, "upload": name} for name in files]
    message = {"action": action, "value": "", "fields": fields, "files": chosen}
    widget._handle_custom_msg(message, [])


def bar_heights(markup):
    """In em, for each layer of each column in turn."""
    return [float(h) for h in re.findall(r'class="cribedu-bar" style="height:([\d.]+)em', markup)]
