"""A stack of linear layers, and GPT-2, must give a row the same bits whatever else is in its batch."""

import itertools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
import transformers
from harness import Result, finish, has_tgblas

TYPES = (torch.float16, torch.bfloat16, torch.float32)


@dataclass(frozen=True)
class Model:
    name: str
    forward: Callable[[torch.Tensor], torch.Tensor]
    inputs: torch.Tensor
    batches: tuple[int, ...]


def stacks() -> Iterator[Model]:
    widths = (1024, 4096, 1000, 2048, 768)
    batches = (1, 2, 3, 7, 8, 16, 17, 33, 64, 100, 128, 255, 512, 1000, 2048)
    for dtype, bias in itertools.product(TYPES, (False, True)):
        layers = [torch.nn.Linear(*sides, bias, "cuda", dtype) for sides in itertools.pairwise(widths)]
        stack = torch.nn.Sequential(*(part for layer in layers for part in (layer, torch.nn.ReLU())))
        inputs = torch.randn(4096, widths[0], device="cuda", dtype=dtype)
        yield Model(f"the stack in {dtype}{' with a bias' if bias else ''}", stack, inputs, batches)


def gpt2(dtype: torch.dtype) -> Model:
    """Its attention is two batched GEMMs, since PyTorch's fused kernels make no such promise."""
    config = transformers.GPT2Config(use_cache=False, attn_implementation="eager")
    with torch.device("cuda"):
        model = transformers.GPT2LMHeadModel(config).to(dtype).eval()
        prompts = torch.randint(config.vocab_size, (40, 48))
    return Model(f"GPT-2 in {dtype}", lambda tokens: model(tokens).logits, prompts, (1, 2, 3, 8, 17, 32))


def main() -> int:
    torch.manual_seed(0)
    result = Result()
    differing = []
    compared = 0
    for model in itertools.chain(stacks(), map(gpt2, TYPES)):
        whole = model.forward(model.inputs)
        if not whole.any():
            result.faults.append(f"every output of {model.name} is zero")
        for batch in model.batches:
            rows = slice(-batch - 5, -5)
            compared += 1
            if not torch.equal(model.forward(model.inputs[rows].clone()), whole[rows]):
                differing.append(f"a batch of {batch} through {model.name}")
    result.note = f"{len(differing)} of {compared} batches differ"
    if has_tgblas():  # cuBLAS makes no such promise
        result.faults += [f"other bits for {what}" for what in differing]
    return finish(result)


if __name__ == "__main__":
    with torch.no_grad():
        sys.exit(main())
