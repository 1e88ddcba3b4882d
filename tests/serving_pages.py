"""A web server on loopback that gives scripted answers."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ARTICLE = f"""<html lang="en"><head><title>Angela Merkel on energy</title></head><body>
<nav><a href="/">Bayern Munich shop</a></nav><article><h1>Angela Merkel on energy</h1>
<p>Angela Merkel has spoken about the price of power. Angela Merkel said that it must fall, and Merkel promised help.</p>
<p>{"The speech was long, and those who heard it said that little in it was new to them. " * 12}</p>
<p>Afterwards one of the guests went home to Lisbon.</p></article></body></html>""".encode()


@contextmanager
def serving(answers):
    """`answers` maps a path to a body, to an address to redirect to, or to a function of the handler."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.headers["Host"], self.path))
            answer = answers.get(self.path)
            with suppress(OSError):
                if callable(answer):
                    return answer(self)
                self.send_response({bytes: 200, str: 302}.get(type(answer), 404))
                if isinstance(answer, str):
                    self.send_header("Location", answer)
                self.end_headers()
                self.wfile.write(answer if isinstance(answer, bytes) else b"")
            return None

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
