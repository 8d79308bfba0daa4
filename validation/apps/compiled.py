"""A forward and a backward pass under torch.compile, in bf16, against float64 on the CPU."""

import copy
import sys

import torch
from harness import Result, counts, finish
from torch_support import relative_error

MOST_ERROR = 1e-2
GEMMS = 5  # two forward, two for the weights' gradients, and one for the hidden layer's


def main() -> int:
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(512, 2048), torch.nn.GELU(), torch.nn.Linear(2048, 512))
    model = model.bfloat16()
    inputs, slope = torch.randn(2, 256, 512).bfloat16()
    exact_model = copy.deepcopy(model).double()
    reference = exact_model(inputs.double())
    reference.backward(slope.double())

    result = Result()
    before = counts()
    outputs = torch.compile(model.cuda())(inputs.cuda())
    outputs.backward(slope.cuda())
    result.expect_served("the compiled passes", before, GEMMS)
    errors = [relative_error(outputs, reference)]
    for found, exact in zip(model.parameters(), exact_model.parameters(), strict=True):
        errors.append(relative_error(found.grad, exact.grad))
    for index, error in enumerate(errors):
        result.expect_close(f"gradient {index}" if index else "the output", error, MOST_ERROR)
    result.note = f"error {max(errors):.1e}"
    return finish(result)


if __name__ == "__main__":
    sys.exit(main())
