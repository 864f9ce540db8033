"""Reads a page's links and forms as a browser would."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links, self.forms, self.tags = [], [], set()
        self._templates, self._open, self._unchosen = 0, None, False
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self._templates += tag == "template"
        if self._templates:
            return
        if tag == "a":
            self.links.append(attrs["href"])
        elif tag == "form":
            self.forms.append((attrs, {}))
        elif tag in ("select", "textarea") and "name" in attrs:
            self._open, self._unchosen = (tag, attrs["name"]), True
            self.forms[-1][1][attrs["name"]] = ""
        elif tag == "option" and (self._unchosen or "selected" in attrs):
            self.forms[-1][1][self._open[1]], self._unchosen = attrs["value"], False
        elif (
            tag == "input"
            and "name" in attrs
            and (attrs.get("type") != "checkbox" or "checked" in attrs)
        ):
            self.forms[-1][1][attrs["name"]] = attrs.get("value") or ""

    def handle_endtag(self, tag):
        self._templates -= tag == "template"
        if tag in ("select", "textarea"):
            self._open = None

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea" and not self._templates:
            self.forms[-1][1][self._open[1]] += data
