"use strict";

// Searching the log: every word that is typed must start some word of an entry.

const wordsIn = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
    .match(/[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{N}])+/gu) ?? [];

function searchLog(box) {
  const entries = [...document.querySelectorAll("article")];
  let texts;
  box.addEventListener("input", () => {
    texts ??= entries.map((entry) => {
      const parts = [...entry.querySelectorAll("h2, p, td, dt, dd")].map((part) => part.textContent);
      return ` ${wordsIn(parts.join(" ")).join(" ")}`;
    });
    const wanted = wordsIn(box.value);
    entries.forEach((entry, n) => {
      entry.hidden = !wanted.every((word) => texts[n].includes(` ${word}`));
    });
    const found = entries.filter((entry) => !entry.hidden).length;
    document.getElementById("found").textContent = wanted.length ? `${found} found` : "";
  });
}

// Checking a proof, as docs/sealed-dice.md describes it.

const bytes = (text) => new TextEncoder().encode(text);
const hex = (buffer) => [...new Uint8Array(buffer)].map((b) => b.toString(16).padStart(2, "0")).join("");

async function faceOf(key, phrase, counter, sides) {
  const whole = 2n ** 64n;
  for (let attempt = 0; ; attempt++) {
    const digest = await crypto.subtle.sign("HMAC", key, bytes(`${counter}:${attempt}:${phrase}`));
    const value = new DataView(digest).getBigUint64(0);
    if (value < whole - (whole % BigInt(sides))) return Number(value % BigInt(sides)) + 1;
  }
}

async function streamFault(proof, commitment) {
  if (hex(await crypto.subtle.digest("SHA-256", bytes(proof.secret))) !== commitment) {
    return "the secret does not match the commitment";
  }
  if (proof.dice.length !== proof.count) return "a die is missing";
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(proof.secret), hmac, false, ["sign"]);
  for (const [place, die] of proof.dice.entries()) {
    if (die.counter !== place + 1) return `die ${place + 1} is missing or out of order`;
    const phrase = proof.phrases[proof.starts.findLastIndex((start) => start <= die.counter)];
    const face = await faceOf(key, phrase, die.counter, die.sides);
    if (face !== die.face) return `die ${die.counter} is given as ${die.face}, and should be ${face}`;
  }
}

function rollFault(proof) {
  const unclaimed = new Set(proof.dice.filter((die) => die.use === "public"));
  for (const roll of proof.rolls ?? []) {
    const shift = /df/i.test(roll.notation) ? 2 : 0; // A Fudge die is a d3 less 2.
    const shown = [...roll.waves, ...(roll.dropped ?? [])]
      .flatMap(([sides, faces]) => faces.map((face) => `${sides}:${face + shift}`));
    const drawn = roll.sealed.flatMap(([first, last]) => proof.dice.slice(first - 1, last));
    const fits = drawn.every((die) => {
      const place = shown.indexOf(`${die.sides}:${die.face}`);
      return place >= 0 && shown.splice(place, 1) && unclaimed.delete(die);
    });
    if (!fits || (shown.length && !roll.mixed)) return `"${roll.title}" does not show its own dice`;
  }
  if (unclaimed.size) return `public die ${[...unclaimed][0].counter} belongs to no roll`;
}

async function checkProof(place) {
  const say = (text, kind = "") =>
    place.append(Object.assign(document.createElement("p"), { textContent: text, className: kind }));
  if (!crypto.subtle) return say("To check this proof, open the site over https or from a folder.");
  let proof, fault;
  try {
    proof = JSON.parse(place.querySelector("script").textContent);
    fault = (await streamFault(proof, place.dataset.commitment)) ?? rollFault(proof);
  } catch {
    fault = "it is damaged";
  }
  if (fault) return say(`The proof does not hold: ${fault}.`, "fails");
  const count = (use) => proof.dice.filter((die) => die.use === use).length;
  say(`The proof holds: ${proof.count} dice, in order, with none skipped.`, "holds");
  say(`${count("public")} were public, ${count("secret")} secret and ${count("undone")} undone.`);
  say("Compare the commitment and these phrases with those in the thread.");
  proof.phrases.forEach((phrase, n) => say(`From die ${proof.starts[n]}: ${phrase}`, "aside"));
}

document.querySelectorAll("#search").forEach(searchLog);
document.querySelectorAll(".proof").forEach(checkProof);
