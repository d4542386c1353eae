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
    # Not `jsonschema`, which takes over a second to import wherever Jupyter is installed.
    from jsonschema_rs import Draft202012Validator, ValidationError

    if not isinstance(data, dict):
        raise ModelError("The model's answer is not a JSON object.")
    try:
        Draft202012Validator(schema).validate(data)
    except ValueError as error:  # Also for an answer that is nested too deeply.
        fault = error.message if isinstance(error, ValidationError) else str(error)
        raise ModelError(f"The model's answer does not fit its schema: {printable(fault, 160)}.") from None
    return data
