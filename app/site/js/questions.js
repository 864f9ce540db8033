// Heavy questions go to a second worker, one at a time. Stopping one ends that worker.
import { connect, queue } from "./calls.js";

const SLOW = 700;
const inTurn = queue();
const unanswered = new Set();
const notice = document.getElementById("working");
let worker;

function started() {
  if (!worker) {
    const thread = new Worker(new URL("question-worker.js", import.meta.url), { type: "module" });
    const call = connect(thread);
    worker = { thread, call, ready: call("ready") };
  }
  return worker;
}

function end() {
  worker?.thread.terminate();
  worker = null;
}

/** Start the worker before it is needed, since that takes some seconds. */
export const prepare = () => started().ready.catch(end);

async function workOut(question, stopping) {
  const { call, ready } = started();
  // A quick question is left to finish, which costs less than a new worker.
  const tooLate = stopping.then(() => ready).then(() => new Promise((resolve) => setTimeout(resolve, SLOW)));
  try {
    const found = await Promise.race([ready.then(() => call("answer", question)), tooLate]);
    if (!found) end();
    return found;
  } catch (error) {
    end();
    console.error(error);
    throw new Error(`That could not be worked out: ${error.message.trim().split("\n").pop()}`);
  }
}

export async function answer(question) {
  let stop;
  const stopping = new Promise((resolve) => { stop = resolve; });
  unanswered.add(stop);
  const timer = setTimeout(() => { notice.hidden = false; }, SLOW);
  try {
    const found = await Promise.race([stopping, inTurn(() => unanswered.has(stop) && workOut(question, stopping))]);
    if (!found) throw new Error("You stopped this before it was worked out.");
    return found;
  } finally {
    clearTimeout(timer);
    unanswered.delete(stop);
    notice.hidden ||= unanswered.size === 0;
  }
}

export function stopAll() {
  for (const stop of unanswered) stop();
}

document.getElementById("stop").addEventListener("click", stopAll);
