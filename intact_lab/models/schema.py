"""The JSON schemas that answers must fit."""

from collections.abc import Iterable
from typing import Any

from intact_lab.errors import ModelError
from intact_lab.text import printable

Schema = dict[str, Any]


def record(**properties: Schema) -> Schema:
    """An object with exactly these properties, which is the only kind that strict endpoints accept."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def one_of(choices: Iterable[str]) -> Schema:
    """A string from a fixed list."""
    return {"type": "string", "enum": [str(choice) for choice in choices]}


def checked(data: object, schema: Schema) -> dict[str, Any]:
    """`data`, if it is an object that fits the schema."""
    from jsonschema import Draft202012Validator

    if not isinstance(data, dict):
        raise ModelError("The model's answer is not a JSON object.")
    for fault in Draft202012Validator(schema).iter_errors(data):
        raise ModelError(f"The model's answer does not fit its schema: {printable(fault.message, 160)}.")
    return data
