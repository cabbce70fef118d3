"""What every estimator shares: a model of the library, which is saved, loaded and pickled as its file."""
import copyreg
import dataclasses
import json
import tempfile
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._settings import FilePath, RunSettings, path_text


class ModelEstimator(BaseEstimator):  # type: ignore[misc]
    _model: _core.Model
    _weights: str | None  # Where the model's network is now, if `load` was told.
    info_: dict[str, Any]

    def save(self, path: FilePath, *, self_contained: bool = False, force: bool = False) -> None:
        """Writes a model file for `svmtool.load` and the command line. An older file stays until the new one is whole.

        `self_contained` puts the network's weights inside, for a machine that is offline. A file that is not a model
        is replaced only with `force`.
        """
        model = self._fitted()
        assert isinstance(self, RunSettings)
        (self._run(model.self_contained) if self_contained else model).save(path_text(path), force)

    def export(self, path: FilePath, *, force: bool = False) -> None:
        """Writes one ONNX file, as `svmtool export` does. Labels in it are positions in its metadata's `classes`."""
        model = self._fitted()
        assert isinstance(self, RunSettings)
        self._run(lambda monitor: model.export_onnx(path_text(path), self._weights, force, monitor))

    def _fitted(self) -> _core.Model:
        check_is_fitted(self, "info_")
        return self._model

    def _adopt(self, model: _core.Model, weights: str | None = None) -> None:
        self._model, self._weights, self.info_ = model, weights, json.loads(model.json())

    def _restore(self, model: _core.Model, weights: str | None) -> None:
        """Adopts a model from a file, with its features and kernel. A clone searches the parameters anew."""
        self._adopt(model, weights)
        network = self.info_.get("network", {})
        recorded = {**self.info_, "random_state": self.info_.get("seed"), "range": None,
                    "class_weight": "balanced" if self.info_.get("class_weight") == "balanced" else None,
                    "network": weights or network.get("name"), "network_side": network.get("side"),
                    "precision": network.get("precision")}
        for field in dataclasses.fields(self):
            if recorded.get(field.name) is not None:
                setattr(self, field.name, recorded[field.name])


def _model_from(contents: bytes) -> _core.Model:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pickled.model")
        file.write_bytes(contents)
        return _core.Model.load(str(file))


def _reduce_model(model: _core.Model) -> tuple[Any, tuple[bytes]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pickled.model")
        model.save(str(file), False)
        return _model_from, (file.read_bytes(),)


copyreg.pickle(_core.Model, _reduce_model)
