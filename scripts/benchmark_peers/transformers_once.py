"""transformers_once.py NETWORK_FOLDER PICTURE: one picture through the network, as a script would take it."""
import sys

import numpy
import torch
from PIL import Image
from transformers import Dinov2Model

picture = numpy.asarray(Image.open(sys.argv[2]).convert("RGB").resize((168, 168))) / 255
pixels = torch.from_numpy((picture - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)).float().permute(2, 0, 1)
with torch.no_grad():
    print(Dinov2Model.from_pretrained(sys.argv[1])(pixels[None]).pooler_output.sum())
