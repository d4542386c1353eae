"""Where a local model's files are: a folder, the hub's cache, or the hub."""

from collections.abc import Sequence
from pathlib import Path

from intact_lab.errors import ModelError
from intact_lab.files import expanded
from intact_lab.text import printable


def model_folder(name: str, patterns: Sequence[str]) -> Path:
    """The folder `name`, or one with those files of the hub's model `name` that match `patterns`.

    A model that is on disk starts at once, without a request to the hub. A download shows its progress.
    """
    if (folder := expanded(name)).is_dir():
        return folder
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        cached = [try_to_load_from_cache(name, file) for file in ("model.safetensors", "tokenizer.json")]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        return Path(snapshot_download(name, allow_patterns=list(patterns), ignore_patterns=["*/*"]))
    except HFValidationError as error:
        raise ModelError(f"The model {name!r} is neither a folder nor a name on the hub.") from error
    except OSError as error:
        raise ModelError(
            f"The model {name!r} is not a folder and cannot be downloaded: {printable(str(error), 160)}"
        ) from error
