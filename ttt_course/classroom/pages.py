"""A web page that is one file, and can fetch nothing. Its layout is in templates/."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ttt.table import percent

FOLDER = Path(__file__).with_name("templates")

# Every value is escaped, unless its template marks it as `safe`.
TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"percent": percent, "number": "{:g}".format, "thousands": "{:,}".format}
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, *, title: str, script: str | None = None, **values: object) -> bytes:
    """`script` names a file beside the templates. No other script can run on the page."""
    code = (FOLDER / script).read_text(encoding="utf-8") if script else ""
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    page = TEMPLATES.get_template(template).render(values, title=title, code=code, digest=digest)
    return page.encode(errors="replace")
