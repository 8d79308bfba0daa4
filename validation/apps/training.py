"""Trains a language model from seeded random weights, and gives its losses and the time of a step."""

import argparse
import statistics
import sys

import torch
import transformers
from harness import Result, counts, finish, wait_for_turn
from torch_support import GemmCounter, seconds_of

TURNS = 4


def gpt2() -> torch.nn.Module:
    return transformers.GPT2LMHeadModel(transformers.GPT2Config(use_cache=False))


def llama() -> torch.nn.Module:
    config = transformers.LlamaConfig(
        hidden_size=2048, intermediate_size=5632, num_hidden_layers=8, num_attention_heads=16, use_cache=False
    )
    return transformers.LlamaForCausalLM(config).bfloat16()


# The model, the shape of a batch, and whether it runs under bf16 autocast.
SET_UPS = {
    "gpt2": (gpt2, (16, 1024), True),
    "gpt2-f32": (gpt2, (8, 1024), False),
    "llama": (llama, (4, 2048), False),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=SET_UPS)
    parser.add_argument("--steps", type=int, default=50)
    arguments = parser.parse_args()
    make_model, shape, autocast = SET_UPS[arguments.model]

    torch.manual_seed(0)
    with torch.device("cuda"):
        model = make_model().train()
        # Low token numbers are the likelier, so there is something to learn and the loss must fall.
        batches = (torch.rand(arguments.steps, *shape) ** 8 * (model.config.vocab_size - 1)).long()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    losses = []

    def step(tokens: torch.Tensor) -> None:
        with torch.autocast("cuda", torch.bfloat16, enabled=autocast):
            loss = model(input_ids=tokens, labels=tokens).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.detach())

    result = Result()
    before = counts()
    with GemmCounter() as gemms:
        step(batches[0])
    result.expect_served("the first step", before, gemms.calls)
    torch.cuda.empty_cache()

    times = []
    for turn in batches[1:].chunk(TURNS):
        wait_for_turn()
        times += [seconds_of(step, tokens) for tokens in turn]
    result.seconds = statistics.median(times)
    result.values = [float(loss) for loss in losses]
    result.note = f"loss {result.values[0]:.3f} to {result.values[-1]:.3f}"
    if not result.values[-1] < result.values[0]:
        result.faults.append("the loss did not fall")
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
