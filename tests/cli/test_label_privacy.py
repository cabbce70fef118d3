"""Who may use the labelling page, and what it gives out."""
import io
import json
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image

from harness import SOURCE, SVMTOOL
from label_server import LabelServer, LabelTest, wait_until

LABEL = json.dumps({"labels": [{"id": 0, "label": "a"}]})


class Privacy(LabelTest):
    def setUp(self):
        super().setUp()
        self.draw_classes()
        self.server = self.start()

    def statuses(self, prefix, **headers):
        """Of the page, a picture and an edit."""
        return {self.server.request(method, prefix + path, body, **headers).status
                for method, path, body in (("GET", "", None), ("GET", "picture/0", None), ("POST", "api/label", LABEL))}

    def test_it_listens_on_loopback_alone(self):
        process = Path(f"/proc/{self.server.process.pid}")
        sockets = {os.readlink(path) for path in (process / "fd").iterdir() if path.is_socket()}
        tables = [process / "net" / name for name in ("tcp", "tcp6")]
        rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()[1:]]
        self.assertEqual([row[1] for row in rows if f"socket:[{row[9]}]" in sockets],
                         [f"0100007F:{self.server.port:04X}"])

    def test_every_address_needs_the_token_which_is_new_at_each_start(self):
        token = self.server.prefix
        self.assertRegex(token, "^/[0-9a-f]{32}/$")
        for prefix in ("/", self.start().prefix, token[:-2] + "x/", token[:17] + "/"):
            self.assertEqual(self.statuses(prefix), {403}, prefix)
        self.assertFalse((self.dir / "data/labels.csv").exists())
        self.assertEqual(self.statuses(token), {200})

    def test_host_and_origin_are_checked(self):
        port = self.server.port
        for headers in ({"Host": f"other.example:{port}"}, {"Host": "localhost.example"}, {"Host": ""},
                        {"Origin": "http://other.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
                        {"Host": "other.example", "Origin": "http://other.example"}):
            self.assertEqual(self.statuses(self.server.prefix, **headers), {403}, headers)
        self.assertFalse((self.dir / "data/labels.csv").exists())
        self.assertEqual(self.statuses(self.server.prefix, Host="localhost:80", Origin="http://localhost:80"), {200})

    def test_only_the_folders_pictures_are_served_and_only_by_id(self):
        self.server.stop()
        self.write("outside.ppm", (self.dir / "data/red/0.ppm").read_bytes())
        self.write("data/labels.csv", "path,label\n../outside.ppm,a\n")
        self.write("data/notes.jpg", "private words")
        server = self.start()
        ids = server.settled(pictures=18, labelled=0) and server.ids()
        response = server.request("GET", f"{server.prefix}thumbnail/{ids['red/0.ppm']}")
        picture = Image.open(io.BytesIO(response.body))
        self.assertEqual((picture.format, picture.size), ("JPEG", (12, 12)))
        [unreadable] = set(range(19)) - set(ids.values())
        for path in (f"picture/{unreadable}", "picture/19", "picture/-1", "picture/", "picture/0x", "red/0.ppm",
                     "picture/red/0.ppm", "labels.csv", "../outside.ppm", "picture/%2e%2e/outside.ppm"):
            response = server.request("GET", server.prefix + path)
            self.assertEqual(response.status, 404, path)
            self.assertNotIn(b"private", response.body)

    def test_bad_requests_are_refused_and_change_nothing(self):
        call = self.server.prefix + "api/label"
        for body in ("", "[]", "[" * 50_000, '{"labels": [{"id": 0, "label": "a"}, {"id": 18, "label": "a"}]}',
                     '{"labels": [{"id": -1, "label": "a"}]}', '{"labels": [{"id": 0, "label": 3}]}', b'"\xff"'):
            self.assertEqual(self.server.request("POST", call, body).status, 400, body[:80])
        self.assertEqual(self.server.request("POST", call, " " * 5_000_000 + LABEL).status, 413)
        self.assertEqual(self.server.request("GET", call).status, 405)
        self.assertEqual(self.server.settled()["classes"], [])

    def test_the_page_is_built_in_and_may_load_nothing_from_outside(self):
        for file in (SOURCE / "apps/server/page").iterdir():
            response = self.server.request("GET", self.server.prefix + file.name)
            self.assertEqual(response.body, file.read_bytes())
            policy = response.getheader("Content-Security-Policy")
            self.assertIn("default-src 'none'", policy)
            self.assertEqual(set(re.findall("'.*?'", policy)), {"'none'", "'self'", "'script'"})
            self.assertEqual(response.getheader("Cache-Control"), "no-store")

    def test_the_browsers_command_line_gets_an_address_that_works_once(self):
        browser = self.write("browser", '#!/bin/sh\necho "$1" >opening && mv opening opened\n')
        browser.chmod(0o755)
        server = LabelServer(["data", "--features", "rgb"], self.dir, env={**os.environ, "BROWSER": str(browser)})
        self.addCleanup(server.stop)
        wait_until((self.dir / "opened").exists)
        path = urlsplit((self.dir / "opened").read_text().strip()).path
        self.assertNotEqual(path, server.prefix)
        self.assertEqual(server.request("GET", path).getheader("Location"), server.prefix)
        self.assertEqual(server.request("GET", path).status, 403)

    def test_no_program_loads_the_http_library_at_its_start(self):
        self.assertNotRegex(self.svmtool(SVMTOOL, program="ldd").stdout, "httplib|libssl")
        for name in ("train", "predict", "crossval"):
            self.assertNotIn(b"svmtool_serve_http", SVMTOOL.with_name(f"svmtool-{name}").read_bytes())
