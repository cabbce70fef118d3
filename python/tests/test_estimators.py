"""KernelSVC and KernelSVR keep scikit-learn's contract."""
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.utils.estimator_checks import check_estimator

import svmtool
from svmtool import KernelSVC, KernelSVR

pytestmark = pytest.mark.filterwarnings("ignore::svmtool.DataWarning")

KERNELS = ["log", "power", "rbf", "laplace", "linear", "poly", "sigmoid", "chi2", "intersection"]
EXPECTED_FAILURES = {
    KernelSVC: {"check_class_weight_classifiers": "class_weight is None or 'balanced', and never a dictionary"},
    KernelSVR: {}}


@pytest.mark.parametrize("kind", [KernelSVC, KernelSVR])
def test_check_estimator(kind):
    results = check_estimator(kind(), expected_failed_checks=EXPECTED_FAILURES[kind], on_skip=None, on_fail=None)
    assert {own["check_name"]: own["exception"] for own in results if own["status"] == "failed"} == {}
    assert {own["check_name"] for own in results if own["status"] == "xfail"} == set(EXPECTED_FAILURES[kind])
    assert sum(own["status"] == "passed" for own in results) > 40


@pytest.mark.parametrize("kernel", KERNELS)
def test_every_kernel_learns_and_probabilities_agree_with_labels(blobs, kernel):
    X, y = blobs
    model = KernelSVC(kernel=kernel).fit(X[::2], y[::2])
    assert model.best_params_["kernel"] == kernel
    assert model.classes_.tolist() == [2, 7, 10]
    assert model.score(X[1::2], y[1::2]) > 0.75
    anywhere = np.random.default_rng(1).uniform(0, 4, (500, 4))
    probabilities, labels = model.predict_proba(anywhere), model.predict(anywhere)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(model.classes_[probabilities.argmax(axis=1)], labels)
    np.testing.assert_array_equal(model.classes_[model.decision_function(anywhere).argmax(axis=1)], labels)
    target = X[:, 0] - X[:, 1]
    assert KernelSVR(kernel=kernel).fit(X[::2], target[::2]).score(X[1::2], target[1::2]) > 0.75


def test_fixed_parameters_give_the_machines_of_scikit_learn(blobs):
    X, y = blobs
    gram = -np.log1p(euclidean_distances(X))
    ours = KernelSVC(kernel="log", C=2, beta=1, scale=1).fit(X, y == 7).decision_function(X)
    theirs = SVC(kernel="precomputed", C=2).fit(gram, y == 7).decision_function(gram)
    np.testing.assert_allclose(ours, theirs, atol=0.01)
    target = (X[:, 0] - X[:, 0].mean()) / X[:, 0].std()
    np.testing.assert_allclose(KernelSVR(kernel="rbf", C=2, gamma=0.3, epsilon=0.1).fit(X, target).predict(X),
                               SVR(C=2, gamma=0.3, epsilon=0.1).fit(X, target).predict(X), atol=0.02)


def test_groups_keep_the_search_honest():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 4)
    X, y = rng.normal(size=(40, 8))[groups] + rng.normal(0, 0.01, (160, 8)), groups % 2  # Nothing to learn.
    assert KernelSVC().fit(X, y).validation_error_ < 0.15
    assert KernelSVC().fit(X, y, groups).validation_error_ > 0.25
    with sklearn.config_context(enable_metadata_routing=True):
        routed = GridSearchCV(KernelSVC().set_fit_request(groups=True), {"C": [1, 64]}, cv=GroupKFold(3))
        assert routed.fit(X, y, groups=groups).best_estimator_.validation_error_ > 0.25


def test_pipelines_searches_processes_and_pickle(blobs):
    X, y = blobs
    search = GridSearchCV(make_pipeline(StandardScaler(), KernelSVC()), {"kernelsvc__C": [1e-4, 4]}, cv=3).fit(X, y)
    assert search.best_estimator_[-1].best_params_["C"] == search.best_params_["kernelsvc__C"]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X))
    np.testing.assert_array_equal(cross_val_score(KernelSVC(), X, y, n_jobs=2), cross_val_score(KernelSVC(), X, y))


def test_intervals_hold_about_nine_in_ten():
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (2500, 2))
    y = np.sin(X[:, 0]) + rng.normal(0, 0.2, len(X))
    low, high = KernelSVR(kernel="rbf", C=1).fit(X[:500], y[:500]).predict_interval(X[500:]).T
    assert 0.86 < np.mean((low <= y[500:]) & (y[500:] <= high)) < 0.94


def test_each_form_of_a_matrix_gives_the_same(blobs):
    X, y = blobs
    X = np.round(X * 4) * (X > 1)
    expected = KernelSVC(C=1, beta=1).fit(X, y).decision_function(X)
    unaligned = np.frombuffer(b"\0" + X.astype(np.float32).tobytes(), np.float32, offset=1).reshape(X.shape)
    for form in (np.asfortranarray(X), np.repeat(X, 2, axis=1)[:, ::2], X[::-1].copy()[::-1], X.astype(">f8"),
                 X.astype(np.int8), X.astype(np.float16), X.astype(object), X.tolist(), unaligned, pd.DataFrame(X),
                 sparse.csr_array(X), sparse.coo_matrix(X)):
        np.testing.assert_allclose(KernelSVC(C=1, beta=1).fit(form, y).decision_function(form), expected, atol=0.01)


def test_labels_keep_their_type(blobs):
    X, y = blobs
    words = np.array(["0", "a;b", " é\n"])[y % 3 - (y == 10)]
    for labels in (y == 7, y.astype(float), y - 7, words, pd.Categorical(y)):
        model = KernelSVC(C=64, beta=1).fit(X, labels)
        assert model.predict(X).tolist() == np.asarray(labels).tolist()


def test_truth_values_outlive_a_file(blobs):
    X, y = blobs
    KernelSVC(C=64, beta=1).fit(X, y == 7).save("flags.model")
    assert svmtool.load("flags.model").predict(X).tolist() == (y == 7).tolist()


def test_columns_are_matched_by_name_in_the_command_too(blobs, command):
    X, y = blobs
    frame = pd.DataFrame(X, columns=["width", "height", "mass", "hue"])
    model = KernelSVC(standardize=True).fit(frame, y)
    model.save("table.model")
    frame[frame.columns[::-1]].assign(label=y).to_csv("reversed.csv", index=False)
    lines = command("predict", "table.model", "reversed.csv", "--format", "jsonl")
    assert [int(line["label"]) for line in lines] == model.predict(frame).tolist()
    with pytest.raises(ValueError, match="feature names"):
        svmtool.load("table.model").predict(frame[frame.columns[::-1]])
