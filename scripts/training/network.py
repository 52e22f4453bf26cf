"""The tagger in torch. `teliti_agent.memory.tagger.Member` runs the same network in NumPy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from teliti_agent.memory.encoder import HEADS, WIDTH, Encoder
from teliti_agent.memory.tagger import allowed_moves
from teliti_agent.memory.words import SHAPES

LAYERS, RANK, HIDDEN = 8, 8, 96
# Where the CPU has no instructions for bfloat16, it is five times slower than float32.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
DENSE = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class Network(nn.Module):
    def __init__(self, encoder: Encoder, sizes: dict[str, int]) -> None:
        super().__init__()
        self._encoder = encoder
        self._frozen: dict[str, Tensor] = {}
        self.changes = nn.ParameterDict()
        for name in (f"encoder.layer.{layer}.{part}" for layer in range(LAYERS) for part in DENSE):
            outputs, inputs = encoder.weight(f"{name}.weight").shape
            self.changes[f"{name}.down".replace(".", "/")] = torch.randn(inputs, RANK) * inputs**-0.5
            self.changes[f"{name}.up".replace(".", "/")] = torch.zeros(RANK, outputs)
        self.ahead, self.back = (nn.LSTM(WIDTH + SHAPES, HIDDEN, batch_first=True) for _ in range(2))
        self.heads = nn.ModuleDict({f"of_{name}": nn.Linear(WIDTH + 2 * HIDDEN, n) for name, n in sizes.items()})
        self.moves = nn.Parameter(torch.zeros(sizes["tag"], sizes["tag"]))

    def forward(self, embedded: Tensor, real: Tensor, pooling: Tensor, shapes: Tensor, mirror: Tensor) -> Tensor:
        """`pooling` averages tokens into words, and `mirror` reverses each request but not its padding."""
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == PRECISION):
            states = self._encode(self._drop(embedded, 0.1), real)
        words = self._drop(pooling @ states.float(), 0.15)
        inputs = torch.cat([words, shapes], dim=-1)
        rows = torch.arange(len(words))[:, None]
        context = torch.cat([self.ahead(inputs)[0], self.back(inputs[rows, mirror])[0][rows, mirror]], dim=-1)
        return torch.cat([words, self._drop(context, 0.15)], dim=-1)

    def tag_loss(self, states: Tensor, tags: Tensor) -> Tensor:
        """The CRF's negative log-likelihood for each word. Padding has a negative tag."""
        scores, real, given = self.heads["of_tag"](states).log_softmax(-1), tags >= 0, tags.clamp(min=0)
        moves = self.moves + torch.from_numpy(allowed_moves(len(self.moves)))
        before = functional.pad(given[:, :-1], (1, 0))
        gold = (scores.gather(-1, given[..., None])[..., 0] + moves[before, given])[real].sum()
        odds, total = functional.one_hot(before[:, 0], len(moves)).float(), -gold
        weights = moves.exp()
        for step, present in zip(scores.exp().unbind(1), real.unbind(1), strict=True):
            odds = odds @ weights * step
            scale = odds.sum(-1, keepdim=True)
            odds, total = odds / scale, total + (scale[:, 0].log() * present).sum()
        return total / real.sum()

    def export(self) -> dict[str, Tensor]:
        return {name: tensor.half() for name, tensor in self._as_stored().items()}

    def resume(self, weights: dict[str, Tensor], before: dict[str, list[str]], now: dict[str, list[str]]) -> None:
        """`before` and `now` hold each head's labels. Only a label that is new starts anew."""
        for name, tensor in self._as_stored().items():
            head = "tag" if name == "moves" else name.removeprefix("heads.of_").partition(".")[0]
            if head not in now:
                tensor.copy_(weights[name])
            elif head in before:
                old, new = (_columns(head, labels[head]) for labels in (before, now))
                source, target = (torch.tensor([each.index(k) for k in new if k in old]) for each in (old, new))
                if name == "moves":
                    tensor[target[:, None], target] = weights[name][source[:, None], source].float()
                else:
                    tensor[target] = weights[name][source].float()

    def _as_stored(self) -> dict[str, Tensor]:
        weights = {}
        for name, tensor in self.state_dict().items():
            name = name.removeprefix("changes.").replace("/", ".").replace("ahead.", "lstm.")
            weights[name.replace("back.", "lstm.") + "_reverse" if name.startswith("back.") else name] = tensor
        return weights

    def _encode(self, x: Tensor, real: Tensor) -> Tensor:
        for name in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
            query, key, value = (
                self._dense(x, f"{name}.{part}").unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in DENSE[:3]
            )
            # Spelt out, because the fused operation's backward pass is ten times slower on a CPU.
            with torch.autocast("cpu", enabled=False):
                scores = query.float() * (WIDTH / HEADS) ** -0.5 @ key.float().mT
                mixed = (scores - 1e4 * ~real[:, None, None, :]).softmax(-1) @ value.float()
            x = x + self._dense(mixed.transpose(1, 2).flatten(2), f"{name}.attention.output.dense")
            x = self._norm(x, f"{name}.attention.output")
            wide = functional.gelu(self._dense(x, f"{name}.intermediate.dense"))
            x = self._norm(x + self._dense(wide, f"{name}.output.dense"), f"{name}.output")
        return x

    def _dense(self, x: Tensor, name: str) -> Tensor:
        down, up = (self.changes[f"{name}.{part}".replace(".", "/")] for part in ("down", "up"))
        weight, bias = (self._weight(f"{name}.{part}", PRECISION) for part in ("weight", "bias"))
        x = x.to(PRECISION)
        return torch.addmm(functional.linear(x, weight, bias).flatten(0, 1), x.flatten(0, 1) @ down, up).view(
            *x.shape[:2], -1
        )

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self._weight(f"{name}.LayerNorm.{part}", torch.float32) for part in ("weight", "bias"))
        return functional.layer_norm(x.float(), (WIDTH,), weight, bias, 1e-12)

    def _weight(self, name: str, kind: torch.dtype) -> Tensor:
        if name not in self._frozen:
            self._frozen[name] = torch.tensor(self._encoder.weight(name), dtype=kind)
        return self._frozen[name]

    def _drop(self, x: Tensor, share: float) -> Tensor:
        return functional.dropout(x, share, self.training)


def _columns(head: str, labels: list[str]) -> list[str]:
    return ["", *(f"{tag} {place}" for tag in labels for place in ("first", "rest"))] if head == "tag" else labels
