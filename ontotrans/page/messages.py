"""What the page and its server say to each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ontotrans.errors import OntotransError

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Message:
    """A JSON object from the page, whose fields are checked as they are read."""

    fields: object

    def get(self, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        value = self.fields.get(name, default) if isinstance(self.fields, dict) else None
        if not isinstance(value, kind):
            raise OntotransError(f"the request lacks '{name}' as {kind.__name__}")
        return value

    def texts(self, name: str) -> list[str]:
        return [str(value) for value in self.get(name, list, [])]

    def revisions(self, name: str = "rows") -> dict[str, str]:
        """By id, the revision of each row as the page shows it."""
        rows = self.get(name, dict, None if name == "rows" else {})
        return {id_: str(revision) for id_, revision in rows.items()}


Answer = dict[str, Any]
Calls = Mapping[str, Callable[[Message], Answer]]
