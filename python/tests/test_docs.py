"""The manual's examples run, and `help` has something to say."""
import inspect
import re
import subprocess
import sys

import svmtool


def test_the_examples_run_as_written(source, tmp_path, network):
    subprocess.check_call([sys.executable, source / "scripts" / "draw_examples.py", tmp_path / "drawn"])
    for name in ("slides", "slide-masks", "new-slides", "nuclei.csv"):
        (tmp_path / name).symlink_to(tmp_path / "drawn" / name)
    (tmp_path / "photos").symlink_to(source / "data" / "sample")
    (tmp_path / "new").symlink_to(source / "data" / "sample" / "coast")
    (tmp_path / "my-network").symlink_to(network)
    names = {}
    text = "".join((source / "docs" / page).read_text() for page in ("how-to/python.md", "python.md"))
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    assert names["result"].best["features"] == "rich"
    assert names["heat"].shape == names["pixels"].shape[:2]
    assert (tmp_path / "python.model").exists()


def test_all_that_is_public_has_a_docstring():
    for name in svmtool.__all__:
        thing = getattr(svmtool, name)
        assert thing.__doc__, name
        for method, function in inspect.getmembers(thing, inspect.isfunction):
            assert method.startswith("_") or function.__doc__, f"{name}.{method}"
    assert all(f"{name} :" in svmtool.ImageClassifier.__doc__ or f"{name}, " in svmtool.ImageClassifier.__doc__
               or f", {name} :" in svmtool.ImageClassifier.__doc__ for name in svmtool.ImageClassifier().get_params())


def test_the_package_runs_the_command():
    assert svmtool.__version__ in subprocess.check_output([sys.executable, "-m", "svmtool", "--version"], text=True)
