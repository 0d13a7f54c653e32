// The search view's controls, kept in step with the address: the form, the time and the counts.
(() => {
  const find = (selector) => document.querySelector(selector);
  const searching = () => document.body.dataset.view === "search";
  const range = find("#range");
  const times = [...find("#when").children];
  const parts = [find("#filters"), find("#charts")];
  let counting, loaded;

  /** The address without what only the page needs, as the server's routes take it. */
  const searched = () => xunlu.page.address({ ...xunlu.page.parameters(), id: null, map: null, layer: null, page: null });

  function showTime(name) {
    for (const button of times) button.ariaPressed = button.value === name;
    range.hidden = name !== "range";
  }

  function follow({ detail: { q = "", city = "", when } }) {
    counting?.abort();
    // The fields came filled, and the reader may have typed more while Dash loaded.
    if (loaded && searching()) [find("#q").value, find("#city").value] = [q, city];
    loaded = true;
    if (!searching()) return;
    const time = when || (q.trim() ? "any" : "now");
    const named = times.some(({ value }) => value === time);
    showTime(named ? time : "range");
    if (!named) {
      const [first, last = first] = time.split("..").map((end) => end.slice(0, 10));
      range.first.value = range.last.min = first;
      range.last.value = last;
    }
    find("link[rel=alternate]").href = `feed.atom${searched()}`;
    for (const part of parts) part.ariaBusy = true;
  }

  function chooseTime(when) {
    xunlu.page.go({ q: find("#q").value.trim(), city: find("#city").value.trim(), when });
  }

  function count() {
    if (!searching()) return;
    find("#announcer").textContent = find("#summary p")?.textContent ?? "";
    counting = new AbortController();
    load("counts.html", parts, counting.signal);
    load("doubts.html", [find("#doubts")], counting.signal);
  }

  async function load(path, targets, signal) {
    let text = "";
    try {
      const response = await fetch(path + searched(), { signal });
      if (response.ok) text = await response.text();
    } catch {
      if (signal.aborted) return;
    }
    const fragment = new DOMParser().parseFromString(text, "text/html");
    for (const part of targets) fill(part, fragment.querySelector(`[data-part=${part.id}]`)?.children ?? []);
  }

  /** Replace a part's content, and leave the keyboard and any open menu where they were. */
  function fill(part, content) {
    const focused = part.contains(document.activeElement) && document.activeElement;
    const group = focused && focused.closest("details.menu, section");
    const opened = part.querySelector(".menu[open]");
    part.replaceChildren(...content);
    part.ariaBusy = false;
    if (opened) part.querySelector(`#${opened.id}`)?.setAttribute("open", "");
    if (!focused) return;
    const stops = [...part.querySelectorAll(`${group ? `#${group.id}` : ""} :is(summary, a)`)];
    (stops.find(({ title }) => title === focused.title) ?? stops[0])?.focus();
  }

  find("#when").addEventListener("click", ({ target: { value } }) => {
    if (value !== "range") return value && chooseTime(value);
    showTime("range");
    range.first.focus();
  });
  range.first.addEventListener("change", () => (range.last.min = range.first.value));
  range.addEventListener("submit", (event) => {
    event.preventDefault();
    chooseTime([...new Set([range.first.value, range.last.value])].filter(Boolean).join(".."));
  });
  find("#statistics").open = matchMedia("(min-width: 1000px) and (min-height: 640px)").matches;
  addEventListener("xunlu:address", follow);
  addEventListener("xunlu:drawn", count);
})();
