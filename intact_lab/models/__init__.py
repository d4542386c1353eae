"""Language models behind one small protocol. Importing this package loads neither openai nor torch."""

from intact_lab.models.cached import CachedModel
from intact_lab.models.choice import choose_model
from intact_lab.models.endpoint import EndpointModel
from intact_lab.models.obedient import obedient
from intact_lab.models.protocol import Answer, Message, Model, Prompt, PromptTooLongError, Usage
from intact_lab.models.scripted import ScriptedModel

__all__ = [
    "Answer",
    "CachedModel",
    "EndpointModel",
    "Message",
    "Model",
    "Prompt",
    "PromptTooLongError",
    "ScriptedModel",
    "Usage",
    "choose_model",
    "obedient",
]
