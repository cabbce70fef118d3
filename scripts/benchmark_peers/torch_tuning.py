"""Tunes a network in PyTorch on DATA/train, and tests it on DATA/test. Prints JSON.

usage: torch_tuning.py DATA low-rank|resnet50 EPOCHS
low-rank is svmtool's method, with adapters of rank 8 at side 112. resnet50 fine-tunes all weights at side 168.
"""
import json
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import timm
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

DATA, METHOD, EPOCHS = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
SIDE = 112 if METHOD == "low-rank" else 168
CLASSES = sorted(path.name for path in (DATA / "train").iterdir())
MEAN, DEVIATION = (255 * torch.tensor(v).view(1, 3, 1, 1) for v in ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]))
FAST_TYPE = torch.autocast("cpu", torch.bfloat16, enabled="bf16" in Path("/proc/cpuinfo").read_text())
Forward = Callable[[Tensor], Tensor]
report: dict[str, float] = {}


def read(part: str) -> tuple[Tensor, Tensor]:
    paths = sorted((DATA / part).glob("*/*"))
    pictures = [Image.open(path).convert("RGB").resize((SIDE, SIDE), Image.BICUBIC) for path in paths]
    pixels = torch.tensor(numpy.stack([numpy.asarray(picture) for picture in pictures]))
    return pixels.permute(0, 3, 1, 2).float(), torch.tensor([CLASSES.index(path.parent.name) for path in paths])


def augmented(x: Tensor) -> Tensor:
    """Zooms 0.7 to 1, stretches 10 %, turns 10 degrees, shifts 7 %, and varies brightness and contrast by 20 %."""
    zoom, stretch, angle, across, down, contrast, light = torch.rand(7, len(x)) * 2 - 1
    zoom, stretch, angle = 0.85 + 0.15 * zoom, torch.exp(0.1 * stretch), 0.17 * angle
    a, b = zoom * stretch, zoom / stretch
    theta = torch.stack([a * angle.cos(), -b * angle.sin(), 0.15 * across,
                         a * angle.sin(), b * angle.cos(), 0.15 * down], 1)
    grid = functional.affine_grid(theta.view(-1, 2, 3), list(x.shape), False)
    x = functional.grid_sample(x, grid, "bilinear", "reflection", False)
    mean = x.mean((1, 2, 3), keepdim=True)
    contrast, light = (1 + 0.2 * values.view(-1, 1, 1, 1) for values in (contrast, light))
    return ((x - mean) * contrast + mean * light).clamp(0, 255)


def descend(forward: Forward, groups: list[dict[str, Any]], x: Tensor, y: Tensor, batch: int) -> None:
    began = time.perf_counter()
    optimiser, steps = torch.optim.AdamW(groups, weight_decay=0.02), EPOCHS * len(y) // batch
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.1 * steps), 0.5 + 0.5 * math.cos(math.pi * step / steps)))
    for rows in torch.cat([torch.randperm(len(y)) for _ in range(EPOCHS)]).split(batch)[:steps]:
        pixels = augmented(x[rows])
        with FAST_TYPE:
            loss = functional.cross_entropy(forward(pixels).float(), y[rows], label_smoothing=0.05)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_([parameter for group in groups for parameter in group["params"]], 1.0)
        optimiser.step()
        schedule.step()
    report["epoch"] = (time.perf_counter() - began) / EPOCHS


def in_batches(forward: Forward, x: Tensor) -> Tensor:
    with torch.no_grad(), FAST_TYPE:
        return torch.cat([forward(batch).float() for batch in x.split(16)])


def add_adapter(down: Tensor, up: Tensor, _: object, inputs: tuple[Tensor], out: Tensor) -> Tensor:
    return out + functional.linear(functional.linear(inputs[0], down), up)


def low_rank(x: Tensor, y: Tensor, new: Tensor) -> Tensor:
    network = AutoModel.from_pretrained("facebook/dinov2-small").eval().requires_grad_(False)

    def blocks(pixels: Tensor) -> Tensor:
        """The class token, and the mean patch after layers 4, 8 and 12."""
        states = network((pixels - MEAN) / DEVIATION, output_hidden_states=True).hidden_states
        tokens = [network.layernorm(states[layer]).float() for layer in (4, 8, 12)]
        return torch.stack([tokens[2][:, 0], *(stage[:, 1:].mean(1) for stage in tokens)], 1)

    frozen = in_batches(blocks, x)[:, (0, 3)].flatten(1)
    centre, spread = frozen.mean(0), frozen.std(0).mean()
    head = torch.nn.Linear(frozen.shape[1], len(CLASSES))
    torch.nn.init.zeros_(head.weight)
    probe = torch.optim.AdamW(head.parameters(), 2e-3, weight_decay=0.5)
    for _ in range(60):
        probe.zero_grad()
        functional.cross_entropy(head((frozen - centre) / spread), y, label_smoothing=0.1).backward()
        probe.step()

    factors = []
    for layer in (part for part in network.encoder.modules() if isinstance(part, torch.nn.Linear)):
        down = (torch.randn(8, layer.in_features) / (3 * layer.in_features) ** 0.5).requires_grad_()
        up = torch.zeros(layer.out_features, 8, requires_grad=True)
        layer.register_forward_hook(partial(add_adapter, down, up))
        factors += [down, up]
    groups = [{"params": factors, "lr": 3e-3}, {"params": list(head.parameters()), "lr": 3e-4}]
    descend(lambda pixels: head((blocks(pixels)[:, (0, 3)].flatten(1) - centre) / spread), groups, x, y, 16)

    # A least-squares SVM with the log kernel stands in for svmtool's.
    n, parts = len(y), in_batches(blocks, torch.cat([x, new])).double()
    vectors = (parts * (torch.tensor([0.4, 0.2, 0.2, 0.2]) / parts[:n].var(0).sum(1)).sqrt()[:, None]).flatten(1)
    kernel = -torch.log1p(torch.cdist(vectors, vectors[:n]) ** 2 / 2)
    kernel = kernel - kernel[:n].mean(0) - kernel.mean(1, keepdim=True) + kernel[:n].mean() + 1
    return kernel[n:] @ torch.linalg.solve(kernel[:n] + 0.03 * torch.eye(n), functional.one_hot(y).double())


def resnet50(x: Tensor, y: Tensor, new: Tensor) -> Tensor:
    network = timm.create_model("resnet50.a1_in1k", pretrained=True, num_classes=len(CLASSES))
    network = network.to(memory_format=torch.channels_last)

    def forward(pixels: Tensor) -> Tensor:
        return network(((pixels - MEAN) / DEVIATION).contiguous(memory_format=torch.channels_last))

    descend(forward, [{"params": list(network.parameters()), "lr": 1e-3}], x, y, 32)
    network.eval()
    return in_batches(forward, new)


torch.manual_seed(0)
start, (pictures, truth) = time.perf_counter(), read("test")
decisions = (low_rank if METHOD == "low-rank" else resnet50)(*read("train"), pictures)
report |= {"error": (decisions.argmax(1) != truth).float().mean().item(), "seconds": time.perf_counter() - start}
print(json.dumps(report))
