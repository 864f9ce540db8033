// When the seat's revision moves, fetch this page again and bring the data-live regions up to date.
import { oneAtATime } from "./ask.js";
import { morph } from "./morph.js";
import { noticeQuestions } from "./questions.js";
import { announce } from "./toast.js";

const POLL = 1500;
const SILENCE = 3000;
const { body } = document;
const say = (text) => { document.getElementById("connection").textContent = text; };

async function fetched(url) {
  const response = await fetch(url).catch(() => null);
  if (response?.status === 401) location.reload();
  say(response && response.status < 500 ? "" : "offline");
  return response;
}

export const refresh = oneAtATime(async () => {
  const response = body.dataset.home && (await fetched(location.href));
  // What this page showed is gone, as a removed sheet is.
  if (response?.status === 400) location.assign(body.dataset.home);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const news = page.querySelector("#latest .entry.live:first-child");
  if (news && !document.getElementById(news.id)) announce(news);
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh) morph(region, fresh);
  }
  document.title = page.title;
  noticeQuestions();
  if (body.dataset.seen === page.body.dataset.seen) return;
  body.dataset.seen = page.body.dataset.seen;
  for (const notice of document.querySelectorAll("[data-outdated]")) notice.hidden = false;
  document.dispatchEvent(new Event("refreshed"));
});

export function followCampaign() {
  let events;
  let heard = 0;
  const learn = (revision) => revision === body.dataset.seen || refresh();

  function listen() {
    // Browsers allow few connections to one host, so a tab in the background only polls.
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`${body.dataset.home}events`);
    events.addEventListener("message", ({ data }) => learn(data));
    events.addEventListener("pulse", () => { heard = Date.now(); });
    events.addEventListener("closed", refresh);
  }

  const poll = oneAtATime(async () => {
    if (Date.now() - heard < SILENCE && !document.getElementById("connection").textContent) return;
    const response = await fetched(`${body.dataset.home}revision`);
    if (response?.ok) learn(await response.text());
  });

  document.addEventListener("visibilitychange", listen);
  setInterval(poll, POLL);
  listen();
}
