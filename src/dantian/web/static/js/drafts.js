// What is typed into a form marked data-draft outlives the page, in this browser.
// The mark's value is the campaign's identity, so a draft never shows in another campaign.
const keyOf = (field) => `draft ${field.form.dataset.draft} ${field.name}`;

function restore(field) {
  const draft = JSON.parse(localStorage.getItem(keyOf(field)));
  // A draft gives way to any other text that the server has had since.
  if (draft && [draft.over, ""].includes(field.defaultValue)) field.value = draft.text;
}

export function forget(form) {
  for (const field of form.querySelectorAll("textarea")) localStorage.removeItem(keyOf(field));
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-draft] textarea")) return;
  localStorage.setItem(keyOf(target), JSON.stringify({ over: target.defaultValue, text: target.value }));
});

try {
  document.querySelectorAll("[data-draft] textarea").forEach(restore);
} catch {
  // A browser may refuse storage, and the rest of the page must still work.
}
