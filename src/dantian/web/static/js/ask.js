// Asking the server for a piece of a page.
const UNREACHABLE =
  '<p class="refusal" role="alert">The table cannot be reached. Try again: nothing will be rolled twice.</p>';

export async function ask(url, body) {
  try {
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers: { "X-Fragment": "1" } });
    const { ok, status, headers } = response;
    // A proxy's own error page says nothing of whether the request arrived.
    if (status > 500 && !headers.has("Content-Security-Policy")) throw new Error(response.statusText);
    return { ok, reached: true, saved: headers.has("X-Saved"), next: headers.get("Location"), html: await response.text() };
  } catch {
    return { ok: false, reached: false, html: UNREACHABLE };
  }
}

export function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** A function that runs `task` now, or once more after the run that is under way. */
export function oneAtATime(task) {
  let running = null;
  let again = false;
  async function run() {
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= run());
  };
}
