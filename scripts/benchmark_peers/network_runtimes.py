"""Images a second for DINOv2-small in the usual runtimes: the network alone, on all cores, at its best batch size.

usage: network_runtimes.py SIDE.  Prints JSON.
"""
import json
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy
import onnxruntime
import openvino
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel

SIDE = int(sys.argv[1])


def rate(run: Callable[[Any], object], batch: int) -> float:
    pixels = numpy.random.default_rng(0).normal(size=(batch, 3, SIDE, SIDE)).astype("float32")
    run(pixels)
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < 3:
        run(pixels)
        count += batch
    return count / (time.perf_counter() - start)


class Tokens(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained("facebook/dinov2-small").eval()

    def forward(self, pixels: Any) -> Any:
        return self.model(pixels).last_hidden_state


def main() -> None:
    network, rates = Tokens().eval(), defaultdict[str, list[float]](list)
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        plain, small = f"{folder}/float.onnx", f"{folder}/int8.onnx"
        for batch in (1, 8):
            example = (torch.zeros(batch, 3, SIDE, SIDE),)
            torch.onnx.export(network, example, plain, input_names=["pixels"], dynamo=False)
            quantize_dynamic(plain, small, weight_type=QuantType.QInt8, op_types_to_quantize=["MatMul"],
                             per_channel=True)
            rates["PyTorch"].append(rate(lambda x: network(torch.from_numpy(x)), batch))
            for name, path in (("ONNX Runtime", plain), ("ONNX Runtime's int8", small)):
                session = onnxruntime.InferenceSession(path)
                rates[name].append(rate(lambda x: session.run(None, {"pixels": x}), batch))
            for precision in ("f32", "bf16"):
                compiled = openvino.Core().compile_model(plain, "CPU", {"INFERENCE_PRECISION_HINT": precision})
                rates["OpenVINO"].append(rate(compiled, batch))
    print(json.dumps({name: max(values) for name, values in rates.items()}))


if __name__ == "__main__":
    main()
