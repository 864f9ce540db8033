// The campaigns in the browser's own storage. IndexedDB, since every browser has it and it commits whole or not at all.
// A file is kept in pieces, so that an action writes only those that it changed.
const PIECE = 16384;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const committed = (transaction) =>
  new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error("the write was cut off"));
  });

const piecesOf = (name, from = 0) => IDBKeyRange.bound([name, from], [name, Infinity]);

function differ(bytes, old, start, end) {
  if (!old || Math.min(old.length, start + PIECE) !== end) return true;
  // A SQLite file is whole pages, so it can be compared four bytes at a time.
  const [ours, theirs] = [bytes, old].map(({ buffer, byteOffset }) => new Int32Array(buffer, byteOffset + start, (end - start) >> 2));
  for (let at = 0; at < ours.length; at++) if (ours[at] !== theirs[at]) return true;
  return false;
}

export class Store {
  #database;
  #owner = crypto.randomUUID();

  /** From now on, no tab that opened it before can write. */
  static async open(name) {
    const opening = indexedDB.open(name, 1);
    opening.onupgradeneeded = () => {
      for (const table of ["pieces", "notes", "owner"]) opening.result.createObjectStore(table);
    };
    const store = new Store();
    store.#database = await result(opening);
    const claim = store.#database.transaction("owner", "readwrite");
    claim.objectStore("owner").put(store.#owner, "tab");
    // A store that is full can still be read, and copies saved from it.
    await committed(claim).catch(() => { store.#owner = null; });
    return store;
  }

  /** Each file's name, bytes and notes. */
  async *files() {
    const table = (name) => this.#database.transaction(name).objectStore(name);
    for (const name of await result(table("notes").getAllKeys())) {
      const pieces = await result(table("pieces").getAll(piecesOf(name)));
      const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
      pieces.forEach((piece, place) => bytes.set(piece, place * PIECE));
      yield { name, bytes, notes: await result(table("notes").get(name)) };
    }
  }

  /** Write files as they now are, given the `old` bytes of each. One with no bytes is removed. */
  async write(files) {
    const transaction = this.#database.transaction(["pieces", "notes", "owner"], "readwrite", { durability: "strict" });
    const fill = async () => {
      try {
        const owner = await result(transaction.objectStore("owner").get("tab"));
        if (this.#owner && owner !== this.#owner) throw new Error("its storage was cleared, or another tab has it");
        for (const file of files) put(transaction, file);
      } catch (error) {
        transaction.abort();
        throw error;
      }
    };
    await Promise.all([fill(), committed(transaction)]);
  }
}

function put(transaction, { name, bytes, old, notes }) {
  const pieces = transaction.objectStore("pieces");
  const size = bytes?.length ?? 0;
  if (bytes) transaction.objectStore("notes").put(notes, name);
  else transaction.objectStore("notes").delete(name);
  if (bytes === old) return;
  if (size < old?.length) pieces.delete(piecesOf(name, Math.ceil(size / PIECE)));
  for (let start = 0; start < size; start += PIECE) {
    const end = Math.min(start + PIECE, size);
    if (differ(bytes, old, start, end)) pieces.put(bytes.slice(start, end), [name, start / PIECE]);
  }
}
