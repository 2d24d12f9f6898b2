"""A box for the sentences from which a compound's observed vector is made."""

from typing import Any

import ipywidgets as w
import traitlets

from compoundlab_widgets.layout import button, row


class SentencesTrait(traitlets.TraitType[tuple[str, ...], Any]):
    """Holds the lines that aren't empty, of a text or of a list."""

    default_value = ()

    def validate(self, owner: Any, value: Any) -> tuple[str, ...]:
        return tuple(line for line in (value.splitlines() if isinstance(value, str) else value) if str(line).strip())


class OwnSentences(w.Accordion):
    """``value`` has the lines, once the button is pressed."""

    value = SentencesTrait()

    def __init__(self) -> None:
        hint = "Paste a few sentences that use the compound, one to a line."
        self._text = w.Textarea(placeholder=hint, rows=4, layout={"width": "98%"})
        buttons = row(button("Use these sentences", self._use), button("Clear", self._clear))
        super().__init__([w.VBox([self._text, buttons])], titles=["Your own sentences"], layout={"max_width": "960px"})
        self.observe(self._show, "value")

    def offer(self, is_needed: bool) -> None:
        """It opens for a compound that the corpus lacks."""
        self.selected_index = 0 if is_needed or self._text.value else None

    def _use(self) -> None:
        self.value = self._text.value

    def _clear(self) -> None:
        self.value, self._text.value = (), ""

    def _show(self, change: Any) -> None:
        self._text.value = "\n".join(map(str, self.value))
