"""A model whose answers come from a function, for tests and worst-case studies."""

import json
from collections.abc import Callable
from typing import Any

from intact_lab.models.protocol import Answer, Prompt, Usage
from intact_lab.models.schema import checked

CHARACTERS_PER_TOKEN = 4


class ScriptedModel:
    """Answers with `script(prompt)`: the object, or a whole `Answer`. Raise `ModelError` to fail a call.

    `prompts` lists what it was asked. Token counts are estimates from the length of the text.
    """

    def __init__(self, script: Callable[[Prompt], dict[str, Any] | Answer], name: str = "scripted") -> None:
        self.name = name
        self.prompts: list[Prompt] = []
        self._script = script

    def answer(self, prompt: Prompt) -> Answer:
        self.prompts.append(prompt)
        reply = self._script(prompt)
        if not isinstance(reply, Answer):
            asked = sum(len(message.content) for message in prompt.messages)
            said = len(json.dumps(reply))
            reply = Answer(reply, Usage(asked // CHARACTERS_PER_TOKEN, said // CHARACTERS_PER_TOKEN))
        checked(reply.data, prompt.schema)
        return reply
