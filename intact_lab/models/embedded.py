"""A language model that runs in this process, so that no page leaves the machine."""

import json
import os
import threading
import time
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from intact_lab.errors import ModelError
from intact_lab.models.protocol import Answer, Prompt, Usage
from intact_lab.text import printable

if TYPE_CHECKING:
    from intact_lab.models.embedded_network import Network

DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_FILES = ("*.json", "*.safetensors", "*.jinja", "*.model", "merges.txt")


class EmbeddedModel:
    """A chat model from the hub or a folder, loaded on its first call, on a GPU if there is one."""

    def __init__(self, name: str = DEFAULT) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise ModelError(
                "The embedded model needs torch and transformers: run pip install 'intact-lab[local]', "
                "or name an endpoint's model and set OPENAI_BASE_URL."
            )
        self.name = name
        self._lock = threading.Lock()

    def answer(self, prompt: Prompt) -> Answer:
        from intact_lab.models.embedded_decoding import Writer

        with self._lock:
            network = self._network
            start = time.perf_counter()
            try:
                reading = network.read(prompt.messages)
                writer = Writer(reading, prompt.suggestions)
                writer.write(prompt.schema)
            except RuntimeError as error:  # How torch reports running out of memory.
                raise ModelError(f"The embedded model failed: {printable(str(error), 160)}") from error
            usage = Usage(reading.size, len(network.encode(writer.text)), reading.reused)
            return Answer(json.loads(writer.text), usage, time.perf_counter() - start, writer.odds)

    @cached_property
    def _network(self) -> "Network":
        from intact_lab.models.embedded_files import model_folder

        folder = model_folder(self.name, _FILES)
        # Read once, as torch loads. Threads that spin while they wait crawl when the cores are shared.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        from safetensors import SafetensorError

        from intact_lab.models.embedded_network import Network

        try:
            return Network(folder)
        except (OSError, ValueError, SafetensorError, ModelError) as error:
            raise ModelError(f"Cannot load the model {self.name}: {printable(str(error), 200)}") from error
