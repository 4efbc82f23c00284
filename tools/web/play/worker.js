// Runs play.py under Pyodide, away from the page so that the page never freezes.
const WHEELS = ["attrs", "numpy", "threadpoolctl", "traitlets", "comm", "ipywidgets", "ttt-course"];
const BYTES = 18e6; // roughly all that is fetched, for the progress bar
const home = new URL("../pyodide/", import.meta.url);

let fetched = 0;
const plainFetch = fetch;
globalThis.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (!response.ok) postMessage({ error: `${response.url} gave ${response.status}` });
  const count = ({ length }) => postMessage({ share: 0.8 * Math.min(1, (fetched += length) / BYTES) });
  response.clone().body.pipeTo(new WritableStream({ write: count })).catch(() => {});
  return response;
};

try {
  // Only these wheels are wanted, and not all that a notebook would need with them.
  const lock = await (await fetch(new URL("pyodide-lock.json", home))).json();
  for (const name of WHEELS) lock.packages[name].depends = [];
  const { loadPyodide } = await import(new URL("pyodide.mjs", home));
  const pyodide = await loadPyodide({ lockFileContents: lock, packageBaseUrl: home.href, packages: WHEELS });
  postMessage({ share: 0.85, words: "Teaching your opponent to play…" });
  pyodide.runPython(await (await fetch("play.py")).text());
  const root = pyodide.globals.get("start")((message) => postMessage({ message }));
  onmessage = ({ data }) => pyodide.globals.get("receive")(data);
  postMessage({ root });
} catch (error) {
  postMessage({ error: String(error.message ?? error).trim().split("\n").at(-1) });
}
