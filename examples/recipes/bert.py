"""A real BERT's vectors for one occurrence of a word. This file needs the extra `bert`."""

from array import array
from collections.abc import Sequence

import torch
import transformers

from .rated_passages import Occurrence


class Bert:
    """`name` is a model on the Hugging Face hub, or a folder that holds one with its tokeniser."""

    def __init__(self, name: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokeniser = transformers.AutoTokenizer.from_pretrained(name)
            self._model, loaded = transformers.AutoModel.from_pretrained(
                name, output_loading_info=True
            )
        except (OSError, ValueError) as error:
            raise ValueError(f"cannot load {name}: {' '.join(str(error).split())}") from None
        # transformers makes up whatever is missing, and the vectors would then be noise.
        if len(self._tokeniser) <= len(self._tokeniser.all_special_tokens):
            raise ValueError(f"cannot load {name}: it has no tokeniser")
        if missing := [key for key in loaded["missing_keys"] if "pooler" not in key]:
            raise ValueError(f"cannot load {name}: it lacks weights such as {min(missing)}")

    def layers(self, occurrence: Occurrence) -> list[Sequence[float]]:
        """The word's vector at the input and after each layer, as the mean over its pieces."""
        start = len(occurrence.before) + 1
        end = start + len(occurrence.word)
        encoded = self._tokeniser(
            " ".join(occurrence), return_offsets_mapping=True, return_tensors="pt"
        )
        [spans] = encoded.pop("offset_mapping").tolist()
        pieces = [k for k, (first, last) in enumerate(spans) if first < end and start < last]
        most = min(self._tokeniser.model_max_length, self._model.config.max_position_embeddings)
        if len(spans) > most:
            raise ValueError(f"the passage of {occurrence.word!r} has over {most} word pieces")
        if not pieces:
            raise ValueError(f"BERT's tokeniser finds nothing in {occurrence.word!r}")
        with torch.inference_mode():
            states = self._model(**encoded, output_hidden_states=True).hidden_states
        return [array("f", state[0, pieces].mean(dim=0).tolist()) for state in states]
