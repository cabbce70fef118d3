"""svmtool serve."""
import base64
import collections
import gzip
import io
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from PIL import Image

import tiny_network
from harness import COLOURS, SOURCE, noisy_image
from label_server import wait_until
from prediction_server import ServeTest, form

STORED = SOURCE / "tests" / "fixtures" / "v2"
RED = noisy_image(COLOURS["red"], "new")
TOKEN = "0123456789abcdef"


class Answers(ServeTest):
    def test_each_kind_of_model_answers_as_predict_does(self):
        picture = self.write("image", (STORED / "slide.png").read_bytes())
        for name, flags in (("deep", ("--top", 2, "--scores", "--max-novelty", 0.01)), ("parts", ("--threshold", 2)),
                            ("counting", ()), ("segmentation", ())):
            with self.subTest(name):
                model = STORED / f"{name}.model"
                self.serve(model, *flags)
                [row] = self.predict(model, "image", *flags)
                self.assertEqual(self.ask("/predict", picture.read_bytes()), (200, row))
                self.assertEqual(self.ask("/info")[1]["classes"], self.json("info", model)["classes"])
                status, explained = self.ask("/explain", picture.read_bytes())
                self.assertEqual((status, "peak" in explained), (200, name == "deep"))
                self.assertEqual(Image.open(io.BytesIO(base64.b64decode(explained["picture"].split(",")[1]))).format,
                                 "JPEG")

    def test_namesakes_in_a_form_keep_their_own_pixels(self):
        self.serve(STORED / "segmentation.model")
        _, rows = self.ask("/predict", **form(("a", (STORED / "slide.png").read_bytes()), ("a", RED)))
        self.assertEqual([sum(row["pixels"].values()) for row in rows], [5400, 144])

    def test_a_model_of_a_table_is_refused_at_the_start(self):
        self.assertIn("table", self.refused(1, "serve", STORED / "table.model", "--port", 0))


class Requests(ServeTest):
    def setUp(self):
        super().setUp()
        self.svmtool("train", self.draw_classes(), "-C", 1, "--beta", 1, "-o", "m")

    def test_a_form_gets_a_list_in_its_order(self):
        self.serve("m")
        blue = noisy_image(COLOURS["blue"], "new")
        status, rows = self.ask("/predict", **form(("/etc/b.ppm", blue), ("", b"Send"), ("r.ppm", RED)))
        self.assertEqual((status, [(row["path"], row["label"]) for row in rows]),
                         (200, [("/etc/b.ppm", "blue"), ("r.ppm", "red")]))
        status, rows = self.ask("/predict", **form(("data/red/0.ppm", b""), ("r.ppm", RED)))
        self.assertEqual((status, "error" in rows[0], rows[1]["label"]), (422, True, "red"))

    def test_bad_requests_get_their_status_and_a_reason(self):
        self.serve("m", "--max-pixels", 1000)
        for wanted, reason, path, request in (
                (422, "not an image", "/predict", {"body": b"words"}),
                (422, "cut|truncat|ends", "/predict", {"body": RED[:100]}),
                (413, "pixels", "/predict", {"body": noisy_image((0, 0, 0), 0, 40)}),
                (400, "send the bytes", "/predict", {"body": b""}),
                (400, "malformed", "/predict", {**form(), "body": b"no form"}),
                (413, "64 MiB", "/predict", {"body": bytes(2 ** 26 + 1)}),
                (413, "64 MiB", "/predict", {"body": gzip.compress(bytes(2 ** 26 + 1)), "Content-Encoding": "gzip"}),
                (413, "64 MiB", "/predict", {"body": b"", "Content-Length": str(2 ** 40)}),
                (413, "64 MiB", "/predict", {"body": b"", "Content-Length": str(2 ** 27), "Expect": "100-continue"}),
                (413, "1000 parts", "/predict", form(*[("a", b"")] * 1001)),
                (405, "POST", "/predict", {}),
                (404, "openapi", "/m", {})):
            with self.subTest(wanted=wanted, reason=reason):
                status, answer = self.ask(path, **request)
                self.assertEqual(status, wanted)
                self.assertRegex(answer["error"], reason)
        self.assertEqual(self.ask("/health"), (200, {"status": "ok"}))
        self.assertLessEqual({"/predict", "/info", "/health"}, set(self.ask("/openapi.json")[1]["paths"]))

    def test_only_this_machine_and_this_site_are_answered(self):
        self.serve("m")
        port = urlsplit(self.address).port
        self.assertRaises(ConnectionRefusedError, socket.create_connection, ("127.0.0.2", port))
        for headers, status in (({"Host": f"localhost:{port}"}, 200), ({"Origin": self.address[:-1]}, 200),
                                ({"Host": f"other.example:{port}"}, 403), ({"Origin": "http://other.example"}, 403),
                                ({"Origin": "null"}, 403)):
            self.assertEqual(self.ask("/predict", RED, **headers)[0], status, headers)
        self.assertIn("--port", self.refused(1, "serve", "m", "--port", port))

    def test_any_other_address_needs_the_token(self):
        self.assertIn("SVMTOOL_TOKEN", self.refused(2, "serve", "m", "--host", "127.0.0.2"))
        self.serve("m", "--host", "127.0.0.2", token=TOKEN)
        for sent, status in (("", 401), (TOKEN[:-1], 401), (TOKEN + "0", 401), (TOKEN, 200)):
            for path, body in (("/predict", RED), ("/explain", RED), ("/info", None)):
                self.assertEqual(self.ask(path, body, Authorization="Bearer " + sent)[0], status)
        self.assertEqual(self.ask("/health")[0], 200)
        self.assertNotIn(TOKEN, self.messages())

    def test_a_replaced_model_takes_over_and_no_request_is_dropped(self):
        self.serve("m")
        renamed = self.draw_classes("renamed", colours={name.upper(): colour for name, colour in COLOURS.items()})

        def until_renamed():
            labels = []
            wait_until(lambda: labels.append(self.ask("/predict", RED)[1]["label"]) or labels[-1] == "RED")
            return set(labels)
        with ThreadPoolExecutor(3) as pool:
            clients = [pool.submit(until_renamed) for _ in range(3)]
            self.write("m", (self.dir / "m").read_bytes()[:300])
            wait_until(lambda: "the earlier model goes on" in self.messages())
            self.svmtool("train", renamed, "-C", 1, "--beta", 1, "-o", "m", "--force")
            self.assertEqual([client.result() for client in clients], [{"red", "RED"}] * 3)

    def test_a_request_that_has_begun_is_finished_after_sigterm(self):
        self.serve("m")
        connection = self.connect()
        self.addCleanup(connection.close)
        connection.request("POST", "/predict", RED[:50], {"Content-Length": len(RED), "Expect": "100-continue"})
        connection.sock.recv(1, socket.MSG_PEEK)
        self.process.send_signal(signal.SIGTERM)
        time.sleep(0.5)
        connection.send(RED[50:])
        self.assertIn(b'"red"', connection.getresponse().read())
        self.process.wait()

    def test_those_who_find_no_room_to_wait_get_503(self):
        tiny_network.write_network(self.dir / "net")
        self.svmtool("train", "data", "--features", "network", "--network", "net", "--network-side", 64, "-o", "slow")
        self.serve("slow", "--threads", 1)
        with ThreadPoolExecutor(101) as pool:
            long = pool.submit(self.ask, "/predict", **form(*[("a", RED)] * 300))
            statuses = collections.Counter(pool.map(lambda _: self.ask("/predict", RED)[0], range(300)))
        self.assertEqual((long.result()[0], set(statuses)), (200, {200, 503}))
