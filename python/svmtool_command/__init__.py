"""Starts the `svmtool` program, which lies in this folder. It is apart from the package `svmtool`, whose import of
scikit-learn would add a second to every command."""
import os
import ssl
import sys
from pathlib import Path


def share_certificates() -> None:
    """Has downloads trust the authorities that Python does. A wheel's libcurl would look only where Debian has them."""
    bundle = ssl.get_default_verify_paths().cafile
    if bundle is None:
        import certifi
        bundle = certifi.where()
    os.environ.setdefault("SVMTOOL_CA_BUNDLE", bundle)


def main() -> None:
    """Replaces this process with the program."""
    share_certificates()
    os.execv(Path(__file__).with_name("svmtool"), ["svmtool", *sys.argv[1:]])
