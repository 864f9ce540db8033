// The first Python on the readers' site. It has only what they know, and stores nothing.
import { connect, queue } from "./calls.js";
import { startPython } from "./python.js";
import { Table } from "./table.js";

const inTurn = queue();
let table;

const page = connect(self, {
  async start(root, known) {
    table = new Table(await startPython(), root, known);
    return table.startPage();
  },
  respond: (request) => table.respond(request, page, (exchange) => inTurn(exchange.attempt)),
});
