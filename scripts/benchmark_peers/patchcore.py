"""anomalib's PatchCore with its own defaults, on all cores. Prints what it measured as one line of JSON.

usage: patchcore.py FOLDER, which has train/good and test/CLASS

Its times leave out Python's start, the imports and loading the network. They include reading the pictures.
"""
import json
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from anomalib.data.utils import read_image
from anomalib.models import Patchcore
from sklearn.metrics import roc_auc_score

BATCH = 8


def load() -> tuple[str, Patchcore]:
    try:
        return "wide_resnet50_2", Patchcore()
    except Exception as error:  # Each version of the hub's client has its own.
        print(f"the default weights cannot be had: {error}", file=sys.stderr)
        return "resnet50", Patchcore(backbone="resnet50")


def main() -> None:
    folder = Path(sys.argv[1])
    backbone, patchcore = load()

    def batches(paths: Sequence[Path]) -> Iterator[torch.Tensor]:
        for first in range(0, len(paths), BATCH):
            yield torch.stack([patchcore.pre_processor.transform(read_image(path, as_tensor=True))
                               for path in paths[first:first + BATCH]])

    tests = sorted(folder.glob("test/*/*.*"))
    with torch.inference_mode():
        start = time.perf_counter()
        patchcore.model.train()
        for batch in batches(sorted(folder.glob("train/good/*.*"))):
            patchcore.model(batch)
        patchcore.fit()
        trained = time.perf_counter()
        patchcore.model.eval()
        scores = torch.cat([patchcore.model(batch).pred_score for batch in batches(tests)])
        predicted = time.perf_counter()
    print(json.dumps({"backbone": backbone, "train": trained - start, "predict": predicted - trained,
                      "auroc": roc_auc_score([path.parent.name != "good" for path in tests], scores)}))


if __name__ == "__main__":
    main()
