"""A web page that is one file, and can fetch nothing."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

STYLE = Path(__file__).with_name("page.css")


class Html(str):
    """Markup. Anything else that is put on a page is text."""


def tag(name: str, *contents: object, **attributes: object) -> Html:
    """An attribute's underscores become hyphens, and one at its end is dropped, as in `class_`."""
    pairs = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items())
    opening = name + "".join(f' {key}="{escape(str(value))}"' for key, value in pairs)
    inside = "".join(part if isinstance(part, Html) else escape(str(part)) for part in contents)
    return Html(f"<{opening}>{inside}</{name}>")


def table(label: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> Html:
    """In a narrow window it scrolls, by the keyboard too."""
    head = tag("thead", tag("tr", *(tag("th", name, scope="col") for name in header)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    scrolling = {"class_": "scrolls", "tabindex": 0, "role": "region", "aria_label": label}
    return tag("div", tag("table", head, body), **scrolling)


def page(title: str, *body: Html, script: str = "") -> bytes:
    """No script runs on it but `script`."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = tag(
        "head",
        Html(
            f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">'
        ),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", title),
        tag("style", Html(STYLE.read_text(encoding="utf-8"))),
    )
    main = tag("main", tag("h1", title), *body)
    whole = tag(
        "html", head, tag("body", main, *[tag("script", Html(script))] * bool(script)), lang="en"
    )
    return f"<!doctype html>{whole}".encode(errors="replace")
