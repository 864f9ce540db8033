// What stands in the table's place while it loads, or when it cannot be shown.
const [door, told, progress, button] = ["door", "told", "progress", "way-in"].map((id) => document.getElementById(id));

/** Say what is going on, and the `share` of it that is done if that is known. */
export function waiting(text, share) {
  told.textContent = text;
  progress.hidden = false;
  button.hidden = true;
  if (share === undefined) progress.removeAttribute("value");
  else progress.value = share;
}

/** Put the table away and say why. Resolves when the GM takes the way that is offered. */
export function closed(text, way) {
  document.querySelector("iframe")?.remove();
  document.getElementById("bar").hidden = true;
  door.hidden = button.hidden = false;
  progress.hidden = true;
  told.textContent = text;
  button.textContent = way;
  return new Promise((resolve) => { button.onclick = resolve; });
}

export async function failed(error) {
  console.error(error);
  await closed(`The table could not open. ${error.message}`, "Try again");
  location.reload();
}

export function opened() {
  door.hidden = true;
  document.getElementById("bar").hidden = false;
}
