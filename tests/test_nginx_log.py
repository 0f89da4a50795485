import contextlib
import http.client
import json
import socket
import subprocess
import time

from conftest import doorsign_command, program

CONFIGURATION = """daemon off; master_process off; pid {root}/pid; error_log {root}/error.log; events {{}}
http {{ access_log {root}/access.log; client_body_temp_path {root}; proxy_temp_path {root}; fastcgi_temp_path {root};
uwsgi_temp_path {root}; scgi_temp_path {root}; server {{ listen 127.0.0.1:{port}; root {root}/www; }} }}"""


def test_logs_that_nginx_wrote(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(CONFIGURATION.format(root=tmp_path, port=port))
    (tmp_path / "draft.txt").write_text("User-agent: *\nDisallow: /é")
    with subprocess.Popen([program("nginx"), "-c", tmp_path / "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            connection = http.client.HTTPConnection("127.0.0.1", port)
            for _ in range(100):
                with contextlib.suppress(ConnectionRefusedError):
                    connection.connect()
                    break
                time.sleep(0.05)
            for path, agent in [
                ("/%C3%A9", 'GPTBot/1.2 "quoted"'),
                ("/", "GPTBot/1.2"),
                ("/robots.txt", "Odd/1"),
                ("/", "App/1"),
            ]:
                connection.request("GET", path, headers={"User-Agent": agent})
                connection.getresponse().read()
        finally:
            nginx.terminate()

    def rows(log):
        run = doorsign_command("logs", log, "--robots", "draft.txt", "--format", "json", cwd=tmp_path)
        assert not run.stderr
        return [(row["bot"], row["requests"], row["violations"]) for row in map(json.loads, run.stdout.splitlines())]

    assert rows("access.log") == [("GPTBot", 2, 1), ("Odd", 1, 0)]
    assert rows("error.log") == [("127.0.0.1", 1, 0)]
