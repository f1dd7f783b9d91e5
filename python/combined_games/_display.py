"""HTML for notebooks. Whatever a user wrote stays text."""

from base64 import b64encode
from html import escape


def text(content: str) -> str:
    return f'<pre style="line-height:1.25">{escape(content)}</pre>'


def boards(svg: str, drawing: str, spelling: str) -> str:
    return Plot(svg, drawing)._repr_html_() + text(spelling)


class Plot:
    """A picture. It displays in a notebook, and `svg` is its source."""

    def __init__(self, svg: str, title: str = "plot") -> None:
        self.svg = svg
        self.title = title

    def __repr__(self) -> str:
        return f"<Plot {self.title}>"

    def _repr_html_(self) -> str:
        # As an image, its ids and styles cannot clash with another plot's.
        source = "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()
        return f'<img style="max-width:100%" alt="{escape(self.title)}" src="{source}">'
