"""What the board and the explorers share: a card whose controls never fail in silence."""

from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import ipywidgets as w

from ttt.server_extension import OURS
from ttt.table import as_html

if TYPE_CHECKING:
    from ttt.plots._style import Picture

STYLE = "".join(
    files(__package__).joinpath(name).read_text(encoding="utf-8")
    for name in ("panel.css", "field.css", "board.css")
)
# Keys pressed in a card are its own. Otherwise JupyterLab takes "m" to turn the cell into Markdown.
OWN_KEYS = (
    "this.closest('.ttt-card')?.addEventListener('focusin',"
    " event => event.target.setAttribute('data-lm-suppress-shortcuts', 'true'))"
)


class Panel(w.VBox):
    """Subclasses build their controls with `_button` and `_watch`, then call `_show`."""

    _invitation = "A picture. To explore: Run ▸ Run All Cells"

    def __init__(self, kind: str) -> None:
        if w.__version__.startswith("7."):
            raise ImportError(
                f"the boards need ipywidgets 8.1 or later, and this is {w.__version__}. Run "
                "`%pip install --upgrade ipywidgets`, and then restart the kernel"
            )
        super().__init__()
        named(self, "card", kind)
        self._error = named(w.HTML(), "error")
        self._busy = False

    def _draw(self) -> None:
        """Bring the controls and the drawing up to date."""
        raise NotImplementedError

    def _still(self) -> "Picture":
        """What a saved notebook shows."""
        raise NotImplementedError

    def _show(self, parts: Sequence[w.Widget]) -> None:
        style = f'<style onload="{OWN_KEYS}">{STYLE}</style>'
        self.children = [named(w.HTML(style), "style"), *parts]

    def _button(self, text: str, name: str, action: Callable[[], object]) -> w.Button:
        button = named(w.Button(description=text), name)
        button.on_click(lambda _: self._clicked(button, action))
        return button

    def _clicked(self, button: w.Button, action: Callable[[], object]) -> None:
        """Clicks queue up in the browser, so one can arrive after its button was put away."""
        if not _is_usable(button):
            return
        self._act(action)
        buttons = dict(_buttons(self))
        if button in buttons and not buttons[button]:  # which would drop the keyboard's focus
            here = list(buttons).index(button)
            others = sorted(enumerate(buttons), key=lambda pair: abs(pair[0] - here))
            for other in [
                b for _, b in others if buttons[b] and "ttt-square" not in b._dom_classes
            ][:1]:
                other.focus()

    def _watch(self, control: Any, name: str, action: Callable[[], object]) -> Any:
        """`control`, which now does `action` when a person changes its value."""
        control.observe(lambda _: self._act(action), "value")
        return named(control, name)

    def _switch(self, text: str, name: str, action: Callable[[], object]) -> w.Checkbox:
        box = w.Checkbox(description=text, indent=False)
        return named(self._watch(box, name, action), "switch")

    def _act(self, action: Callable[[], object]) -> None:
        """Do what was asked, and redraw.

        JupyterLab hides an exception raised in a handler, so it is shown in the card instead.
        """
        if self._busy:
            return
        self._busy, problems = True, []
        for step in (action, self._draw):
            try:
                step()
            except (Exception, KeyboardInterrupt, SystemExit) as error:
                problems.append(_describe(error))
        self._busy = False
        self._error.value = f'<div role="alert">{as_html(problems[0])}</div>' if problems else ""

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, and a picture of it for wherever there is no kernel."""
        data, metadata = self._still()._repr_mimebundle_(footnote=self._invitation)
        return super()._repr_mimebundle_(**kwargs) | data, metadata | {OURS: True}


class RefusalError(ValueError):
    """Something that a person asked for and cannot have. It is shown without its class name."""


def named(widget: Any, *names: str) -> Any:
    """`widget`, with classes for the style sheet."""
    for name in names:
        widget.add_class(f"ttt-{name}")
    return widget


def flag(widget: Any, name: str, on: bool) -> None:
    """Give `widget` a class, or take it away."""
    (widget.add_class if on else widget.remove_class)(f"ttt-{name}")


def reveal(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def row(*controls: w.Widget) -> w.HBox:
    return named(w.HBox(controls), "controls")


def _buttons(widget: Any, shown: bool = True) -> Iterator[tuple[w.Button, bool]]:
    """Each button in order, and whether it can hold the focus."""
    shown = shown and not widget.layout.display
    if isinstance(widget, w.Button):
        yield widget, shown and not widget.disabled
    for child in getattr(widget, "children", ()):
        yield from _buttons(child, shown)


def _is_usable(button: w.Button) -> bool:
    return not (button.disabled or button.layout.display or "ttt-taken" in button._dom_classes)


def _describe(error: BaseException) -> str:
    kind = "" if isinstance(error, RefusalError) else f"{type(error).__name__}: "
    return f"{kind}{error}".removesuffix(": ")[:600]
