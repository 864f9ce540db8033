// Make an element's contents match a fresh copy. Whatever is still there is left in place, with
// its focus, typing, open folds and scroll position.
const keyOf = (node) =>
  node instanceof Element
    ? [node.nodeName, node.getAttribute("id") ?? node.dataset.id ?? node.dataset.key, node.getAttribute("name")].join()
    : node.nodeName;

function update(old, fresh) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if ("kept" in old.dataset) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "aria-busy" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morph(old, fresh);
}

export function morph(old, fresh) {
  const spare = [...old.childNodes];
  const wanted = [...fresh.childNodes].map((node) => {
    const place = spare.findIndex((each) => keyOf(each) === keyOf(node));
    if (place < 0) return node;
    const [match] = spare.splice(place, 1);
    update(match, node);
    return match;
  });
  for (const node of spare) node.remove();
  // Moving a node would take its focus away, so the others are set around the one that has it.
  const focused = wanted.findIndex((node) => node.contains(document.activeElement));
  wanted.forEach((node, place) => {
    if (place === focused || old.childNodes[place] === node) return;
    const after = place ? wanted[place - 1].nextSibling : old.firstChild;
    if (after !== node) old.insertBefore(node, after);
  });
}
