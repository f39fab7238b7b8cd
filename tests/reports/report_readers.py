"""Reading a report back, as a terminal or a browser would."""

import unicodedata
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

from gitbench.text import inert


def columns(line):
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line)


def fits(lines):
    return all(columns(line) <= 80 and inert(line) == line and "\n" not in line for line in lines)


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.tree.start(tag, dict(attrs))
        if tag in ("input", "link", "meta"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, data):
        self.tree.data(data)


def parse_html(html):
    parser = _Parser()
    parser.feed(f"<root>{html}</root>")
    return parser.tree.close()


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def having(element, name):
    """The descendants with this class."""
    return [each for each in element.iter() if name in each.get("class", "").split()]
