"""BERT over APLT's tokens, for the teacher."""

import numpy as np
import torch
from torch import Tensor, nn

from address_models.parser.sentences import Batch, Sentence
from address_models.pretrained import chosen, read_bert


class Bert(nn.Module):
    def __init__(self, name: str, layers: int) -> None:
        super().__init__()
        config, weights, tokens = read_bert(name)
        self.size: int = config["hidden_size"]
        self._ids = {token: index for index, token in enumerate(tokens)}
        words, places, kinds = (
            torch.tensor(weights[f"embeddings.{table}_embeddings.weight"])
            for table in ("word", "position", "token_type")
        )
        self.words = nn.Buffer(words + kinds[0], persistent=False)
        self.places = nn.Buffer(places, persistent=False)
        self.layer_norm = nn.LayerNorm(self.size, 1e-12).requires_grad_(False)
        shape = self.size, config["num_attention_heads"], config["intermediate_size"]
        # The reader above has dropout, and on a CPU it would cost here as much as attention.
        self.layers = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(*shape, 0.0, "gelu", 1e-12, batch_first=True)
                for _ in range(min(layers, config["num_hidden_layers"]))
            )
        )
        named = {key.partition(".")[2]: value for key, value in weights.items()}
        for key in self.state_dict():
            if "in_proj_" in key:
                parts = [key.replace("in_proj_", f"{part}_proj.") for part in "qkv"]
                named[key] = np.concatenate(list(chosen(named, parts, name).values()))
        wanted = chosen(named, self.state_dict(), name)
        self.load_state_dict({key: torch.tensor(value) for key, value in wanted.items()})

    def forward(self, batch: Batch) -> Tensor:
        """[batch, n, size]"""
        ids = torch.tensor(list(map(self._encode, batch)))
        states: Tensor = self.layers(self.layer_norm(self.words[ids] + self.places[: ids.shape[1]]))
        return states[:, 1:-1]

    def _encode(self, sentence: Sentence) -> list[int]:
        # Digits and letters stay masked. Chinese numerals do not: BERT knows them in names.
        initials = ((sentence.example.text[start], form) for start, _, form in sentence.tokens)
        words = [first if "一" <= first <= "龥" else form.lower() for first, form in initials]
        return [self._ids.get(word, self._ids["[UNK]"]) for word in ("[CLS]", *words, "[SEP]")]
