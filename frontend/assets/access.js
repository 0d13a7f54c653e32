// The browser's half of frontend/access.py: a local user's key, and a token holder's sign-in.
(() => {
  const KNOCK_MS = 5000;
  const plainFetch = fetch;
  const knocks = {};
  let key;

  /** Behind a proxy or a tunnel the door is out of reach, and the page stays read-only. */
  async function knock(door) {
    try {
      const answer = await plainFetch(door, { method: "POST", signal: AbortSignal.timeout(KNOCK_MS) });
      if (answer.ok) key = await answer.text();
      return answer.ok;
    } catch {
      return false;
    }
  }

  function withKey(request) {
    if (key) request.headers.set("Authorization", `Bearer ${key}`);
    return plainFetch(request);
  }

  // An answer that names the door has changed nothing, so its request is safe to repeat.
  window.fetch = async (resource, options) => {
    const request = new Request(resource, options);
    if (new URL(request.url).origin !== location.origin) return plainFetch(request);
    const answer = await withKey(request.clone());
    const door = answer.headers.get("Xunlu-Door");
    return door && (await (knocks[door] ??= knock(door))) ? withKey(request) : answer;
  };

  addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("#sign-in form")) return;
    event.preventDefault();
    try {
      const answer = await fetch("session", { method: "POST", body: new URLSearchParams(new FormData(form)) });
      if (!answer.ok) throw new Error(await answer.text());
      xunlu.page.reload();
    } catch (error) {
      form.querySelector("[role=alert]").textContent = error.message;
      form.elements.token.select();
    }
  });

  addEventListener("click", ({ target }) => {
    if (target.matches("#sign-out")) fetch("session", { method: "DELETE" }).finally(xunlu.page.reload);
    else if (target.matches("#sign-in summary")) requestAnimationFrame(() => target.nextSibling.elements.token.focus());
  });

  document.body.classList.toggle("unencrypted", !isSecureContext);
})();
