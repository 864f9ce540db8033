// Adding and dropping the rows of a list within a form.
let added = 100000;

function add(button) {
  const rows = button.parentElement;
  if (rows.querySelectorAll(":scope > .row").length >= rows.dataset.most) return;
  const template = rows.querySelector(":scope > template");
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll(rows.dataset.slot, ++added));
  template.previousElementSibling.querySelector("input:not([type=hidden]), select, textarea")?.focus();
}

function drop(button) {
  const adds = button.closest(".rows").querySelector(":scope > [data-add]");
  button.parentElement.remove();
  adds.focus();
  adds.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-add]")) add(target);
  else if (target.matches("[data-drop]")) drop(target);
});
