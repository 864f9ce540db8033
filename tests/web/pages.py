"""Reads a page's links and forms as a browser would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    attrs: dict
    values: dict = field(default_factory=dict)
    """What would be sent: a list for each name."""
    choices: dict = field(default_factory=dict)
    """What each pick-list offers."""

    names: dict = field(default_factory=dict)
    """The name of each control that has an aria-label."""

    @property
    def action(self):
        return self.attrs["action"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.text, self.links, self.forms = html, "", {}, []
        self._templates, self._open, self._link = 0, None, None
        self._ticked, self._places = None, {}
        self.feed(html)
        self.text = " ".join(self.text.split())

    @property
    def form(self):
        (form,) = self.forms
        return form

    def link(self, label):
        return next(url for url, labels in self.links.items() if label in labels)

    def _sent(self, name):
        return self.forms[-1].values.setdefault(name, [])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self._templates += tag == "template"
        if self._templates:
            return
        if "name" in attrs and "aria-label" in attrs:
            self.forms[-1].names[attrs["aria-label"]] = attrs["name"]
        if "data-place" in attrs:  # The page's script sends several picks in this order.
            places = self._places.setdefault((len(self.forms), self._ticked), {})
            sent = self._sent(self._ticked)
            places[sent[-1]] = int(attrs["data-place"])
            sent.sort(key=lambda value: places.get(value, 0))
        if tag == "a":
            self._link = self.links.setdefault(attrs["href"], [])
            self._link += filter(None, [attrs.get("aria-label")])
        elif tag == "form":
            self.forms.append(Form(attrs))
        elif tag in ("select", "textarea") and "name" in attrs:
            self._open = tag, attrs["name"]
            self._sent(attrs["name"]).append("" if tag == "textarea" else None)
        elif tag == "option" and self._open:
            self.forms[-1].choices.setdefault(self._open[1], []).append(attrs["value"])
            if (sent := self._sent(self._open[1]))[-1] is None or "selected" in attrs:
                sent[-1] = attrs["value"]
        elif tag == "input" and "name" in attrs:
            if picked := attrs.get("type") in ("checkbox", "radio"):
                self.forms[-1].choices.setdefault(attrs["name"], []).append(attrs["value"])
            if not picked or "checked" in attrs:
                self._ticked = attrs["name"]
                self._sent(attrs["name"]).append(attrs.get("value") or "")

    def handle_endtag(self, tag):
        self._templates -= tag == "template"
        self._link = None if tag == "a" else self._link
        self._open = None if tag in ("select", "textarea") else self._open

    def handle_data(self, data):
        self.text += data
        if self._link is not None:
            self._link.append(data.strip())
        if self._open and self._open[0] == "textarea" and not self._templates:
            sent = self._sent(self._open[1])
            sent[-1] += data if sent[-1] else data.removeprefix("\n")
