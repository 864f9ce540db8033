// The folder that Python sees. It is in memory, and `save` makes the store match it.
const SUFFIX = ".dantian";
const HEADER = 100;

/** SQLite counts a file's commits in its header. */
export const commitsOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(24);

/** Whether these bytes are a SQLite file with all its pages. */
export function isWhole(bytes) {
  if (bytes.length < HEADER || new TextDecoder().decode(bytes.subarray(0, 6)) !== "SQLite") return false;
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  return bytes.length >= header.getUint16(16) * header.getUint32(28);
}

export class Folder {
  /** The last good state: each file's bytes and notes, as they are in the store. */
  files = new Map();
  #disk;
  #store;

  /** `disk` is Python's file system, whose current folder this is. */
  constructor(disk, store) {
    this.#disk = disk;
    this.#store = store;
  }

  async load() {
    for await (const { name, ...file } of this.#store.files()) this.files.set(name, file);
    this.revert();
  }

  /** Store every change, all or none. If the store refuses, the folder goes back to what it holds. */
  async save() {
    const changed = this.#names().filter((name) => this.#isChanged(name)).map((name) => {
      const { bytes: old, notes = {} } = this.files.get(name) ?? {};
      return { name, bytes: this.#disk.readFile(name), old, notes };
    });
    if (!changed.length) return;
    try {
      await this.#store.write(changed);
    } catch (error) {
      this.revert();
      throw error;
    }
    for (const { name, bytes, notes } of changed) this.files.set(name, { bytes, notes });
  }

  /** Put a file in the folder, unsaved. */
  place(name, bytes) {
    this.#disk.writeFile(name, bytes);
  }

  /** Store some notes about a file, and perhaps other bytes for it. */
  async note(name, more, fresh) {
    const { bytes: old, notes } = this.files.get(name);
    const file = { bytes: fresh ?? old, notes: { ...notes, ...more } };
    await this.#store.write([{ name, old, ...file }]);
    this.files.set(name, file);
    if (fresh) this.place(name, fresh);
  }

  async remove(name) {
    await this.#store.write([{ name, old: this.files.get(name).bytes }]);
    this.files.delete(name);
    this.#disk.unlink(name);
  }

  revert() {
    for (const name of this.#names()) if (!this.files.has(name)) this.#disk.unlink(name);
    for (const [name, { bytes }] of this.files) this.place(name, bytes);
  }

  freeName(wanted) {
    const stem = wanted.replace(/\.dantian$/i, "");
    for (let count = 1; ; count++) {
      const name = count > 1 ? `${stem}-${count}${SUFFIX}` : stem + SUFFIX;
      if (!this.files.has(name)) return name;
    }
  }

  #names() {
    return this.#disk.readdir(".").filter((name) => name.endsWith(SUFFIX));
  }

  #isChanged(name) {
    const old = this.files.get(name)?.bytes;
    if (!old) return true;
    const header = new Uint8Array(HEADER);
    const file = this.#disk.open(name, "r");
    this.#disk.read(file, header, 0, HEADER, 0);
    this.#disk.close(file);
    return commitsOf(header) !== commitsOf(old);
  }
}
