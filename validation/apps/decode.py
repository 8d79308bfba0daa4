"""Llama decode in bf16, eager and from a CUDA graph, against one float32 pass on the CPU."""

import copy
import sys

import torch
import transformers
from harness import Result, counts, finish
from torch_support import GemmCounter, relative_error

LENGTH = 24
EAGER_STEPS = 12
MOST_ERROR = 3e-2


def main() -> int:
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        hidden_size=1024, intermediate_size=2816, num_hidden_layers=3, num_attention_heads=8, vocab_size=8000
    )
    with torch.device("cuda"):
        model = transformers.LlamaForCausalLM(config).bfloat16().eval()
        text = torch.randint(config.vocab_size, (2, LENGTH))
        places = torch.arange(LENGTH)
        position = torch.zeros(1, dtype=torch.long)
    cache = transformers.StaticCache(config=config, max_cache_len=LENGTH)

    def step() -> torch.Tensor:
        logits = model(
            input_ids=text.index_select(1, position),
            position_ids=position.expand(len(text), 1),
            attention_mask=(places <= position).repeat(len(text), 1, 1, 1),
            past_key_values=cache,
        ).logits
        position.add_(1)
        return logits

    result = Result()
    before = counts()
    with GemmCounter() as gemms:
        eager = [step()]
    result.expect_served("an eager step", before, gemms.calls)
    eager += [step() for _ in range(1, EAGER_STEPS)]

    graph = torch.cuda.CUDAGraph()
    before = counts()
    with torch.cuda.graph(graph):
        captured = step()
    result.expect_served("the captured step", before, gemms.calls)
    replayed = []
    for _ in range(EAGER_STEPS, LENGTH):
        graph.replay()
        replayed.append(captured.clone())

    reference = copy.deepcopy(model).cpu().float()(input_ids=text.cpu()).logits
    eager_error = relative_error(torch.cat(eager, dim=1), reference[:, :EAGER_STEPS])
    graph_error = relative_error(torch.cat(replayed, dim=1), reference[:, EAGER_STEPS:])
    result.expect_close("eager decode", eager_error, MOST_ERROR)
    result.expect_close("decode from a graph", graph_error, MOST_ERROR)
    result.note = f"error {eager_error:.1e} eager, {graph_error:.1e} from a graph"
    return finish(result)


if __name__ == "__main__":
    with torch.no_grad():
        sys.exit(main())
