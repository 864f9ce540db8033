// The second Python, which works out odds and plans. It holds no campaign, so it can be ended at any time.
import { connect } from "./calls.js";
import { startPython, taken } from "./python.js";

const starting = startPython().then((pyodide) =>
  pyodide.runPython(`
import numpy
from dantian.seat.workers import answer

lambda question: answer(question.to_bytes())
`)
);

connect(self, {
  ready: async () => void (await starting),
  answer: async (question) => taken((await starting)(question)),
});
