"""Puts a network together from what a user gives a strategy."""

import inspect
from collections.abc import Callable, Sequence

import torch
from capymoa.stream import Schema
from torch import nn
from torch.optim import Optimizer

from scl_moa.defaults import HIDDEN, LEARNING_RATE, MOMENTUM
from scl_moa.errors import InputError
from scl_moa.learners.neural.core.copying import copied
from scl_moa.learners.neural.core.generator import LocalGenerator
from scl_moa.learners.neural.core.mlp import CompiledMLP, perceptron
from scl_moa.learners.neural.core.modes import kept_in_eval
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.core.optimizers import Flat, FlatAdam, FlatSGD
from scl_moa.validation import one_of, real_number, whole_number

ModuleChoice = nn.Module | Callable[[Schema], nn.Module] | None
OptimizerChoice = str | Optimizer | Callable[..., Optimizer]


# LBFGS wants to recompute the loss, and SparseAdam wants sparse gradients.
_NAMED = {
    name: value
    for name, value in vars(torch.optim).items()
    if inspect.isclass(value) and issubclass(value, Optimizer)
    if name not in ("Optimizer", "LBFGS", "SparseAdam")
}


def widest_float(device: torch.device) -> torch.dtype:
    return torch.float32 if device.type == "mps" else torch.float64


def build_network(
    schema: Schema,
    model: ModuleChoice,
    hidden: int | Sequence[int],
    optimizer: OptimizerChoice,
    learning_rate: float,
    momentum: float,
    device: torch.device,
    seed: int,
    shape: Sequence[int] | None = None,
) -> Network:
    """:param shape: That of one input, if the module's are not the schema's."""
    if isinstance(optimizer, Optimizer) and not isinstance(model, nn.Module):
        raise InputError(
            "An optimizer object needs the module that it was made for as model. "
            "Or give a function of the parameters, such as torch.optim.Adam."
        )
    shape = shape or ((schema.get_num_attributes(),) if model is None else schema.shape)
    generator = LocalGenerator(seed, device)
    with generator:
        if isinstance(model, nn.Module) and hidden == HIDDEN:
            # Copied, so that two learners given one module do not train each other.
            module, optimizer = copied(model, optimizer)
        else:
            module = new_module(schema, model, hidden)
        in_eval = kept_in_eval(module.to(device))
        takes_ids = _try_out(module, shape, schema.get_num_classes(), device)
        stepper = _stepper(optimizer, module, learning_rate, momentum)
    kinds = [(part.device.type, part.dtype) for part in module.parameters()]
    compiled = model is None and kinds == 4 * [("cpu", torch.float32)]
    network = (CompiledMLP if compiled else Network)(module, stepper, shape, generator, in_eval)
    network.takes_ids = takes_ids
    return network


def new_module(schema: Schema, model: ModuleChoice, hidden: int | Sequence[int]) -> nn.Module:
    if model is None:
        sizes = hidden if isinstance(hidden, list | tuple) else [hidden]
        widths = [whole_number("hidden", size, 1, 100_000) for size in sizes]
        return perceptron([schema.get_num_attributes(), *widths, schema.get_num_classes()])
    if hidden != HIDDEN:
        raise InputError("hidden shapes the built-in MLP only. Give either model or hidden.")
    module = model(schema) if callable(model) and not isinstance(model, nn.Module) else model
    if not isinstance(module, nn.Module):
        raise InputError(
            f"model must be an nn.Module, or a function from the schema to one; got {model!r}."
        )
    return copied(module, None)[0]


def _try_out(
    module: nn.Module, input_shape: Sequence[int], classes: int, device: torch.device
) -> bool:
    """Checks that the module fits the stream, and says whether it takes only whole numbers.

    This also gives lazy layers their shapes.
    """
    types = {part.dtype for part in module.parameters() if part.requires_grad}
    if len(types) != 1:
        raise InputError("model must have trainable parameters, all of one dtype.")
    shape = (2, *input_shape)
    embeds = any(isinstance(layer, nn.Embedding | nn.EmbeddingBag) for layer in module.modules())
    for dtype in (types.pop(), *[torch.int64] * embeds):
        try:
            with torch.no_grad():
                output = module.eval()(torch.zeros(shape, dtype=dtype, device=device))
            break
        except RuntimeError as error:
            failure = error
    else:
        raise InputError(
            f"model does not take inputs of shape {shape}: {failure}. A nominal feature is one "
            "input per value; a function from the schema to the module is told how many there are."
        ) from failure
    wanted = (2, classes)
    if getattr(output, "shape", None) != wanted:
        got = tuple(output.shape) if isinstance(output, torch.Tensor) else type(output).__name__
        what = "one logit per class" if classes > 1 else "one number per row"
        raise InputError(f"model must give {what}: {wanted} for 2 rows; got {got}.")
    return dtype == torch.int64


def _stepper(
    optimizer: OptimizerChoice, module: nn.Module, learning_rate: float, momentum: float
) -> Flat | Optimizer:
    rate = real_number("learning_rate", learning_rate, 0)
    name = one_of("optimizer", optimizer, _NAMED) if isinstance(optimizer, str) else None
    if name == "SGD":
        return FlatSGD(rate, real_number("momentum", momentum, 0, 1))
    if momentum != MOMENTUM or (name is None and rate != LEARNING_RATE):
        raise InputError(
            "momentum applies only to optimizer='sgd', and learning_rate only to an optimizer "
            "given by name. Set them in your optimizer."
        )
    if name == "Adam":
        return FlatAdam(rate)
    parts = [part for part in module.parameters() if part.requires_grad]
    if name is not None:
        try:
            return _NAMED[name](parts, lr=rate)  # type: ignore[call-arg]
        except ValueError as error:  # as Muon does, which takes only matrices
            raise InputError(
                f"{name} cannot train this network: {error}. Choose one of "
                f"{', '.join(other for other in _NAMED if other != name)}, or give a function that "
                "makes the optimiser from the parameters that suit it."
            ) from None
    made = optimizer(parts) if callable(optimizer) else optimizer
    if not isinstance(made, Optimizer):
        raise InputError(
            "optimizer must be a name such as 'adam', a torch optimiser, or a function from "
            f"the parameters to one; got {optimizer!r}."
        )
    own = set(module.parameters())
    if any(part not in own for group in made.param_groups for part in group["params"]):
        raise InputError("The optimizer holds parameters that are not model's. Make it from those.")
    return made
