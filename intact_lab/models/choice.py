"""From what the user named to a model."""

import os
from functools import lru_cache
from pathlib import Path

from intact_lab.errors import ModelError
from intact_lab.models.endpoint import TIMEOUT_SECONDS, EndpointModel
from intact_lab.models.protocol import Model


def choose_model(model: str | Model | None = None) -> Model:
    """`model` itself, or the model of that name, by default the one in `INTACT_MODEL`.

    A name goes to an endpoint when `OPENAI_BASE_URL` or `OPENAI_API_KEY` is set. Otherwise, and with no
    name, the embedded model serves.
    """
    if model is not None and not isinstance(model, str):
        if not isinstance(model, Model):
            raise ModelError(f"A model is a name or has `name` and `answer`; got {type(model).__name__}.")
        return model
    name = (model or os.environ.get("INTACT_MODEL", "")).strip()
    if name and _names_an_endpoint(name):
        return EndpointModel(name, timeout=_timeout())
    return _embedded(name)


def _names_an_endpoint(name: str) -> bool:
    # A key left in the environment must not send pages to OpenAI when the user named a local model.
    local = "/" in name or Path(name).is_dir()
    return bool(os.environ.get("OPENAI_BASE_URL") or (os.environ.get("OPENAI_API_KEY") and not local))


def _timeout() -> float:
    setting = os.environ.get("INTACT_MODEL_TIMEOUT", "").strip() or str(TIMEOUT_SECONDS)
    if not setting.replace(".", "", 1).isdecimal() or not float(setting):
        raise ModelError(f"INTACT_MODEL_TIMEOUT must be a positive number of seconds, not {setting!r}.")
    return float(setting)


@lru_cache(maxsize=1)
def _embedded(name: str) -> Model:
    """The weights take gigabytes and seconds to load, so the last model is kept for the next plan."""
    from intact_lab.models.embedded import EmbeddedModel

    return EmbeddedModel(name) if name else EmbeddedModel()
