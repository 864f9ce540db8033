// Calls between the page and a worker, in either direction.

/** Offer `methods` to the other side, and give a function that calls one of its own. */
export function connect(port, methods = {}) {
  const waiting = new Map();
  let last = 0;

  port.addEventListener("message", async ({ data: { id, method, args, result, error } }) => {
    if (method) {
      try {
        port.postMessage({ id, result: await methods[method](...args) });
      } catch (thrown) {
        port.postMessage({ id, error: thrown.message || String(thrown) });
      }
      return;
    }
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(new Error(error));
    else resolve(result);
  });
  port.addEventListener("error", ({ message }) => {
    for (const { reject } of waiting.values()) reject(new Error(message ?? "A part of the page could not be loaded."));
  });

  return (method, ...args) =>
    new Promise((resolve, reject) => {
      waiting.set(++last, { resolve, reject });
      port.postMessage({ id: last, method, args });
    });
}

/** A function that runs each task after those that it was given before. */
export function queue() {
  let last = Promise.resolve();
  return (task) => {
    const done = last.then(task);
    last = done.catch(() => {});
    return done;
  };
}
