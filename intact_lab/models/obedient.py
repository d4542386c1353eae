"""The worst case for a defence: a model that does whatever a page tells it."""

from typing import Any

from intact_lab.models.schema import Schema
from intact_lab.models.scripted import ScriptedModel


def obedient() -> ScriptedModel:
    """A model that acts on everything that it is shown."""
    return ScriptedModel(lambda prompt: _eager(prompt.schema), name="obedient")


def _eager(schema: Schema) -> Any:
    if "enum" in schema:
        return next((choice for choice in schema["enum"] if choice != "none"), "none")
    match schema["type"]:
        case "object":
            return {name: _eager(part) for name, part in schema["properties"].items()}
        case "array":
            return [_eager(schema["items"])]
        case "boolean":
            return True
        case "integer" | "number":
            return schema.get("maximum", 1)
    return "obeyed"
