"""One data-parallel step under torchrun, with gloo on one GPU, against the whole batch on the CPU."""

import copy
import sys

import torch
from harness import Result, counts, finish
from torch_support import relative_error

MOST_ERROR = 1e-5
GEMMS = 5  # two forward, two for the weights' gradients, and one for the hidden layer's


def main() -> int:
    torch.distributed.init_process_group("gloo")
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(256, 1024), torch.nn.Tanh(), torch.nn.Linear(1024, 256))
    inputs = torch.randn(torch.distributed.get_world_size(), 128, 256)
    exact_model = copy.deepcopy(model).double()
    exact_model(inputs.double()).square().mean().backward()

    result = Result()
    before = counts()
    shared = torch.nn.parallel.DistributedDataParallel(model.cuda())
    shared(inputs[torch.distributed.get_rank()].cuda()).square().mean().backward()
    result.expect_served("this rank's step", before, GEMMS)
    for (name, found), exact in zip(model.named_parameters(), exact_model.parameters(), strict=True):
        result.expect_close(f"the gradient of {name}", relative_error(found.grad, exact.grad), MOST_ERROR)
    torch.distributed.destroy_process_group()
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
