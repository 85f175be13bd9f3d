import os
import subprocess

from support import program, records

MARKUP = "</title></pre><script>document.title='run'</script><img src=x onerror=alert(1)>"


def test_markup_in_names_is_shown_as_text(needs, tmp_path):
    needs("chromium")
    record = records.saved()
    record["topology"]["directory"] = record["topology"]["device"]["name"] = MARKUP
    program.run(records.write(tmp_path / "r.json", record), "-f", "html", "-o", tmp_path / "r.html")
    dom = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         f"--user-data-dir={tmp_path}/profile", *["--no-sandbox"] * (os.geteuid() == 0),
         "--dump-dom", (tmp_path / "r.html").as_uri()],
        check=True, capture_output=True, text=True, timeout=120).stdout
    assert dom.count("<svg") == 4 and "<script" not in dom and "<img" not in dom
    assert dom.count("&lt;script&gt;document.title") >= 4
