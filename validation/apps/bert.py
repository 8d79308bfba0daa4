"""BERT inference in f16, where no two requests have the same length. Gives the mean time of a request."""

import gc
import os
import random
import statistics
import sys

import torch
import transformers
from harness import Result, counts, finish, wait_for_turn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch_support import GemmCounter, seconds_of

WARM_UP = 8
TURNS = 48
REQUESTS_A_TURN = 4


def main() -> int:
    torch.manual_seed(0)
    config = transformers.BertConfig()
    lengths = random.Random(0).sample(range(8, 513), WARM_UP + TURNS * REQUESTS_A_TURN)
    with torch.device("cuda"):
        model = transformers.BertModel(config).half().eval()
        requests = [torch.randint(config.vocab_size, (1, length)) for length in lengths]
    answers = []

    def answer(tokens: torch.Tensor) -> None:
        answers.append(model(input_ids=tokens).last_hidden_state[0, -1, :8])

    result = Result()
    times = []
    # cuDNN's attention builds a plan for each new length, which would outweigh the whole model.
    with torch.no_grad(), sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION]):
        before = counts()
        with GemmCounter() as gemms:
            answer(requests[0])
        result.expect_served("the first request", before, gemms.calls)
        for tokens in requests[1:WARM_UP]:
            answer(tokens)
        # The host sets the pace here, so both runs get the same core, and no pause to collect garbage.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        gc.disable()
        for first in range(WARM_UP, len(requests), REQUESTS_A_TURN):
            wait_for_turn()
            times += [seconds_of(answer, tokens) for tokens in requests[first : first + REQUESTS_A_TURN]]
    result.seconds = statistics.mean(times)
    result.values = torch.cat(answers).tolist()
    result.note = f"{len(times)} lengths, median {statistics.median(times) * 1e3:.2f} ms"
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
