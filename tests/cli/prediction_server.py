"""A running `svmtool serve`."""
import http.client
import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from harness import SVMTOOL, CliTest
from label_server import PATIENCE_SECONDS


def form(*parts):
    """The body and the headers for (file name, content) pairs. A part without a name is an ordinary field."""
    body = b"".join(b'--edge\r\nContent-Disposition: form-data; name="image"%s\r\n\r\n%s\r\n'
                    % (b'; filename="%s"' % name.encode() if name else b"", content) for name, content in parts)
    return {"body": body + b"--edge--\r\n", "Content-Type": "multipart/form-data; boundary=edge"}


class ServeTest(CliTest):
    def serve(self, *arguments, token=""):
        self.errors = self.enterContext(tempfile.NamedTemporaryFile("a+"))
        self.process = subprocess.Popen([SVMTOOL, "serve", *map(str, arguments), "--port", "0"], cwd=self.dir,
                                        env={**os.environ, "SVMTOOL_TOKEN": token}, text=True, stdout=subprocess.PIPE,
                                        stderr=self.errors)
        self.addCleanup(self.stop, self.process, self.errors)
        self.address = self.process.stdout.readline().strip()
        self.assertTrue(self.address, self.messages())

    def stop(self, process, errors):
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(PATIENCE_SECONDS), 0, Path(errors.name).read_text())
        process.stdout.close()

    def messages(self):
        return Path(self.errors.name).read_text()

    def connect(self):
        return http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=4 * PATIENCE_SECONDS)

    def ask(self, path, body=None, **headers):
        """The status, and the JSON of the answer."""
        connection = self.connect()
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read())
        finally:
            connection.close()
