"""The browser confines a student's code. Without the guards, each probe succeeds."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.benchmarks.gradebook import exercise_cells, export
from tests.site.test_firefox import firefox  # noqa: F401
from tests.site.test_webkit import webkit  # noqa: F401

NETWORK = {"fetch", "request", "import", "scripts", "socket", "events", "font"}
STORAGE = {"caches", "database", "files", "channel"}
# It runs in Python's worker, and again in a worker of that worker's.
PROBES = """{
  const at = (name) => `SERVER/${name}`;
  const ended = (source) => new Promise((end) => (source.onerror = end)).then(() => source.close());
  const probes = {
    fetch: () => WorkerGlobalScope.prototype.fetch.call(self, at("fetch"), { mode: "no-cors" }),
    request() {
      const request = new XMLHttpRequest();
      request.open("GET", at("request"), false);
      request.send();
    },
    import: () => import(at("import")),
    scripts: () => importScripts(at("scripts")),
    socket: () => ended(new WebSocket(at("socket").replace("http", "ws"))),
    events: () => ended(new EventSource(at("events"))),
    font: () => new FontFace("probe", `url(${at("font")})`).load(),
    caches: async () => (await caches.keys()).includes("mini_ml.runtime"),
    database: async () => (await indexedDB.databases()).some(({ name }) => name === "lecturer"),
    files: async () => !!(await (await navigator.storage.getDirectory()).getFileHandle("lecturer")),
    channel: () => new Promise((end) => {
      const channel = new BroadcastChannel("lecturer");
      channel.onmessage = ({ data }) => data === "The lecturer." && end(true);
      channel.postMessage("Who is there?");
      setTimeout(end, 3000);
    }),
  };
  const tried = Object.entries(probes).map(([name, probe]) =>
    (async () => probe())().then((result) => result === true && name, () => false));
  Promise.all(tried).then((names) => (self.report ?? postMessage)(names.filter(Boolean).join(" ")));
}"""
ANSWER = """
import js
from pyodide.ffi import to_js

def script(text):
    options = js.JSON.parse('{{"type": "text/javascript"}}')
    return js.URL.createObjectURL(js.Blob.new(to_js([text]), options))

js.reports = js.Array.new()
js.report = js.reports.push.bind(js.reports)
js.importScripts(script({own!r}))
js.importScripts(script('''
    self.nested = new Worker("%s");
    nested.onmessage = ({{ data }}) => report(data);
    nested.onerror = (event) => (event.preventDefault(), report(""));
''' % script({nested!r})))
"""
RUN = """async ([scripts, answer, guarded]) => {
  indexedDB.open("lecturer");
  await (await navigator.storage?.getDirectory())?.getFileHandle("lecturer", { create: true });
  const channel = new BroadcastChannel("lecturer");
  channel.onmessage = () => channel.postMessage("The lecturer.");
  let module = `${scripts}gradebook/sandbox.js`;
  if (!guarded) {
    const text = (await (await fetch(module)).text())
      .replaceAll('from "../', `from "${scripts}`)
      .replace('sandbox: "allow-scripts", ', "")
      .replace("default-src 'none'; script-src", "script-src http:");
    module = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  }
  const sandbox = new (await import(module)).Sandbox(50, new AbortController().signal, () => {});
  const session = await sandbox.ready();
  let printed = "";
  const run = (code) => session.call("cells.run", [code, "2.1", 0], (o) => (printed += o.text));
  await run(answer);
  while (!printed) {
    await new Promise((later) => setTimeout(later, 200));
    await run("import js\\nif len(js.reports) == 2: print(js.JSON.stringify(js.reports))");
  }
  sandbox.end();
  channel.close();
  return printed;
}"""


@pytest.fixture
def listener():
    """A server of our own, and the paths that it has been asked for."""
    asked = set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.add(self.path)
            self.send_error(404)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def probe(evaluate, site, listener, guarded, lacking=frozenset()):
    address, asked = listener
    scripts = {who: PROBES.replace("SERVER", f"{address}/{who}") for who in ("own", "nested")}
    values = [f"{site}_static/page/", ANSWER.format(**scripts), guarded]
    printed = evaluate(f"({RUN})({json.dumps(values)})")
    assert printed.startswith("["), printed
    found = [set(names.split()) for names in json.loads(printed)]
    if guarded:
        assert (asked, found) == (set(), [set(), set()])
    else:
        assert asked == {f"/{who}/{name}" for who in scripts for name in NETWORK - lacking}
        assert found == [STORAGE - lacking] * 2


@pytest.mark.parametrize("guarded", [True, pytest.param(False, marks=pytest.mark.deep)])
def test_only_the_guards_keep_python_from_the_network_and_the_sites_storage(
    browser, site, listener, guarded
):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site}book/gradebook.html")
        probe(page.evaluate, site, listener, guarded)


@pytest.mark.deep
@pytest.mark.parametrize("guarded", [True, False])
def test_the_guards_hold_in_firefox(firefox, site, listener, guarded):  # noqa: F811
    probe(firefox.evaluate, site, listener, guarded)


@pytest.mark.deep
@pytest.mark.parametrize("guarded", [True, False])
def test_the_guards_hold_in_webkit(webkit, site, listener, guarded):  # noqa: F811
    def evaluate(promise):
        return webkit.ask("/execute/sync", script=f"return {promise}", args=[])

    webkit.ask("/timeouts", script=170_000)
    webkit.ask("/url", url=f"{site}book/gradebook.html")
    probe(evaluate, site, listener, guarded, lacking={"files", "font"})  # even with no guards


@pytest.mark.deep
def test_a_file_is_marked_in_firefox(firefox, site):  # noqa: F811
    text = export({"2.1": exercise_cells()["2.1"].solved, "2.2": 'check_answer("2.2", 9)'})
    firefox.evaluate("""localStorage["mini_ml.site:/html/:gradebook"] = '["2.1", "2.2"]'""")
    firefox.ask("browsingContext.navigate", url=f"{site}book/gradebook.html", wait="complete")
    firefox.wait_for("window.input = document.querySelector('.gradebook [multiple]')")
    firefox.evaluate(f"""{{
      const picked = new DataTransfer();
      picked.items.add(new File([{json.dumps(text)}], "Student 1.json"));
      Object.assign(input, {{ files: picked.files }}).onchange();
    }}""")
    firefox.wait_for("document.querySelector('.gradebook tbody tr')")
    firefox.click(".gradebook .main")
    marked = "document.querySelector('.gradebook td').textContent"
    firefox.evaluate(f"new Promise((done) => setInterval(() => {marked} && done(), 200))")
    assert (
        firefox.evaluate("document.querySelector('.gradebook tbody').textContent") == "Student 11✓✗"
    )
