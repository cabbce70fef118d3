"""An exported model behind FastAPI and ONNX Runtime, as people usually serve one.

usage: MODEL=FILE.onnx uvicorn fastapi_server:app --workers CORES
Each worker gives ONNX Runtime one thread, which is its fastest way to answer several clients.
"""
import io
import json
import os

import numpy
import onnxruntime
from fastapi import FastAPI, Request, Response
from PIL import Image

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(os.environ["MODEL"], options)
classes = json.loads(session.get_modelmeta().custom_metadata_map["classes"])
app = FastAPI()


async def predict(request: Request) -> Response:
    pixels = numpy.asarray(Image.open(io.BytesIO(await request.body())).convert("RGB"))
    [label], [probabilities] = session.run(["label", "probabilities"], {"image": pixels[None]})
    return Response(json.dumps({"label": classes[label], "confidence": float(probabilities[label])}))


app.add_api_route("/predict", predict, methods=["POST"])
