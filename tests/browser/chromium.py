"""Drives headless Chromium with the DevTools protocol, over a pair of pipes."""
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
import time

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"]
PATIENCE_SECONDS = 120


def high_pipe():
    """A pipe whose ends are clear of descriptors 3 and 4, on which Chromium reads and writes."""
    ends = os.pipe()
    moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in ends]
    for end in ends:
        os.close(end)
    return moved


class Chromium:
    """A browser with one tab. `events` holds what has happened since the last `open`."""

    def __init__(self):
        self.profile = tempfile.mkdtemp()
        its_input, self.commands = high_pipe()
        self.replies, its_output = high_pipe()

        def connect():
            os.dup2(its_input, 3)
            os.dup2(its_output, 4)

        flags = FLAGS + [f"--user-data-dir={self.profile}"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self.process = subprocess.Popen(["chromium", *flags, "about:blank"], preexec_fn=connect, close_fds=False,
                                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.unread = b""
        self.last_id = 0
        self.events = []
        self.tab = {}
        self.session = {}

    def replace_tab(self):
        """Closing a tab asks nothing of its page, whereas a navigation waits for the page's consent."""
        self.session = {}
        if self.tab:
            self.call("Target.closeTarget", **self.tab)
        self.tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **self.tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)

    def close(self):
        os.close(self.commands)  # Chromium quits when its input ends.
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            os.close(self.replies)
            shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self, deadline):
        while b"\0" not in self.unread:
            left = deadline - time.monotonic()
            ready = left > 0 and select.select([self.replies], [], [], left)[0]
            chunk = os.read(self.replies, 1 << 20) if ready else b""
            if not chunk:
                raise RuntimeError("Chromium does not answer")
            self.unread += chunk
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message and message.get("sessionId") == self.session.get("sessionId"):
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (reply := self.receive(deadline)).get("id") != self.last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page, width):
        """`page` is a file or an address."""
        self.replace_tab()
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
        self.events = []
        loader = self.call("Page.navigate", url=page if isinstance(page, str) else page.as_uri())["loaderId"]
        deadline = time.monotonic() + PATIENCE_SECONDS
        while ("load", loader) not in [(step["name"], step["loaderId"]) for step in self.seen("Page.lifecycleEvent")]:
            self.receive(deadline)

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def each(self, selector, expression):
        """The value of `expression` for each element `e` that matches `selector`."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")
