"""The C++ API, as ../binding has it. include/svmtool explains each name."""
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

release: str
default_network: str
max_pixels: int
far_novelty: float

class Kind(Enum):
    Note = 0
    Warning = 1
    NotConverged = 2
    Skipped = 3

class Monitor:
    def __init__(self, threads: int, /) -> None: ...
    def cancel(self) -> None: ...
    def position(self) -> tuple[str, int, int, str] | None: ...
    def take_messages(self) -> list[tuple[Kind, str]]: ...

# options.cpp

class TargetKind(Enum):
    Class = 0
    Number = 1
    Set = 2

class Part(Enum):
    Train = 0
    All = 3

class Precision(Enum):
    int8 = 0
    float = 1

class IntensityRange:
    def __init__(self, low: float, high: float, /) -> None: ...

class FeatureSet:
    name: str

class FeatureBudget:
    def __init__(self, bytes: int, /) -> None: ...

class FeatureOptions:
    sets: list[FeatureSet]
    bins: int | None
    max_side: int | None
    range: IntensityRange | None
    network: str | None
    network_side: int | None
    precision: Precision | None
    cache_bytes: int
    memory: FeatureBudget

class LoadOptions:
    features: FeatureOptions
    memory: FeatureBudget
    independent: bool
    need_labels: bool
    usual_part: Part
    targets: TargetKind | None

class KernelGrid:
    costs: list[float]
    def choose(self, names: str, /) -> None: ...
    def give(self, parameter: str, values: list[float], /) -> None: ...

class Split(Enum):
    auto = 0
    shuffled = 1
    ordered = 2

class Flips(Enum):
    none = 0
    mirror = 1
    all = 2

class TuningOptions:
    epochs: int | None
    flips: Flips | None
    side: int | None
    resumable: bool

class TrainingOptions:
    grid: KernelGrid
    split: Split
    balanced: bool
    seed: int
    memory: int
    feature_sets: list[FeatureSet]
    standardize: bool | None
    epsilon: float | None
    tuning: TuningOptions
    def validate(self) -> None: ...
    def budget(self) -> FeatureBudget: ...

class CvOptions:
    def __init__(self, training: TrainingOptions, folds: int, repeats: int, calibrated: bool, /) -> None: ...
    def validate(self) -> None: ...
    def budget(self) -> FeatureBudget: ...

class GoodPartsOptions:
    def __init__(self, false_alarms: float, seed: int, loading: LoadOptions, good: list[str], /) -> None: ...

def parse_feature_set(text: str, /) -> FeatureSet: ...
def frozen_set(features: FeatureSet, /) -> FeatureSet: ...
def default_memory_budget() -> int: ...

# data.cpp

class Sample:
    name: str
    group: str
    target: str | list[str] | float | None
    def __init__(self, path: str, target: str | float | None, group: str, /) -> None: ...
    def set_pixels(self, pixels: NDArray[Any], /) -> None: ...
    def set_encoded(self, content: bytes, /) -> None: ...

class Skipped:
    path: str
    reason: str
    advice: str

class Dataset:
    samples: list[Sample]
    skipped: list[Skipped]
    def __init__(self, samples: list[Sample], /) -> None: ...

class FeatureSpace:
    columns: list[str]
    dimensions: int
    of_images: bool
    has_own_range: bool

class Features:
    space: FeatureSpace
    samples: list[Sample]
    skipped: list[Skipped]
    def vectors(self) -> NDArray[np.float32]: ...

def read_dataset(path: str, options: LoadOptions, monitor: Monitor, /) -> Dataset: ...
def read_good_parts(path: str, good: list[str], monitor: Monitor, /) -> Dataset: ...
def dense_features(samples: list[Sample], matrix: NDArray[np.float32], /) -> Features: ...
def sparse_features(samples: list[Sample], cols: int, starts: NDArray[np.uint64], columns: NDArray[np.uint64],
                    values: NDArray[np.float32], /) -> Features: ...
def extract_features(images: Dataset, options: LoadOptions, monitor: Monitor, /) -> Features: ...
def load_features(path: str, options: LoadOptions, monitor: Monitor, /) -> Features: ...
def save_features(data: Features, path: str, monitor: Monitor, /) -> None: ...
def fetch_network(name: str, monitor: Monitor, /) -> str: ...

# models.cpp

class Model:
    space: FeatureSpace
    targets: TargetKind
    classes: list[str]
    positive: int | None
    threshold: float
    task: str
    gives_confidence: bool
    @staticmethod
    def load(path: str, /) -> Model: ...
    def save(self, path: str, force: bool, /) -> None: ...
    def export_onnx(self, path: str, network: str | None, force: bool, monitor: Monitor, /) -> None: ...
    def self_contained(self, monitor: Monitor, /) -> Model: ...
    def json(self) -> str: ...

class TrainedOnGoodParts:
    model: Model
    pictures: Dataset
    scores: list[float]

class DefectRegion:
    box: tuple[int, int, int, int]
    score: float

class Finding:
    score: float
    regions: list[DefectRegion]
    shape: tuple[int, int]
    def patches(self) -> NDArray[np.float32]: ...

class Estimate:
    value: float
    interval: tuple[float, float]

class Prediction:
    best: int
    scores: list[float]
    probabilities: list[float]
    novelty: float | None
    labels: list[int]  # This and the next two raise unless the model is of their kind.
    estimate: Estimate
    finding: Finding

def train(data: Features, options: TrainingOptions, monitor: Monitor, /) -> Model: ...
def train_on_good_parts(pictures: Dataset, options: GoodPartsOptions, monitor: Monitor, /) -> TrainedOnGoodParts: ...
def predict_rows(model: Model, data: Features, monitor: Monitor, /) -> list[Prediction]: ...
def predict_images(model: Model, samples: list[Sample], options: FeatureOptions, monitor: Monitor, /
                   ) -> list[Prediction]: ...
def draw_heat_map(model: Model, sample: Sample, finding: Finding, monitor: Monitor, /) -> NDArray[np.uint8]: ...

# pixels.cpp

class PixelOptions:
    def __init__(self, loading: LoadOptions, balanced: bool, seed: int, /) -> None: ...
    def set_marks(self, masks: str, dots: bool, background: str, ignored: list[str], /) -> None: ...

def train_on_pixels(paths: list[str], options: PixelOptions, monitor: Monitor, /) -> Model: ...
def evaluate_pixels(model: Model, paths: list[str], options: PixelOptions, monitor: Monitor, /) -> str: ...
def segment(model: Model, image: Sample, options: FeatureOptions, monitor: Monitor, /) -> NDArray[np.int32]: ...
def found_objects(prediction: Prediction, /) -> list[tuple[int, int, int, float]]: ...

# assessment.cpp

class CvResult: ...

class DuplicateGroup:
    samples: list[int]

class SuspectLabel:
    sample: int
    suggested: str
    confidence: float

class Audit:
    duplicates: list[DuplicateGroup]
    suspects: list[SuspectLabel]

class Format(Enum):
    table = 0
    json = 1
    csv = 2
    markdown = 3
    latex = 4
    html = 5

def cross_validate(data: Features, options: CvOptions, monitor: Monitor, /) -> CvResult: ...
def audit(data: Features, options: CvOptions, monitor: Monitor, /) -> Audit: ...
def report(data: Features, result: CvResult | Audit, format: Format, monitor: Monitor, /) -> str: ...
def write_report(path: str, text: str, force: bool, /) -> None: ...
