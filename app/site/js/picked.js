// Keeps a campaign and the file that the GM picked for it alike, in both directions. Neither is ever
// written over while it holds play that the other lacks.
//
// A campaign's `picked` note has the file's handle, the hashes that the file may have if no one else has
// written to it, and the campaign's count of commits when the two were last alike.
import { commitsOf, isWhole } from "./folder.js";

const hashOf = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();
export const bytesOf = async (file) => new Uint8Array(await file.arrayBuffer());

export class PickedFiles {
  #folder;
  #inTurn;
  #changed;
  #states = new Map();
  #stamps = new Map();
  #writing = new Set();

  /** `inTurn` runs a task between requests. `changed` is told when a write has ended. */
  constructor(folder, inTurn, changed) {
    this.#folder = folder;
    this.#inTurn = inTurn;
    this.#changed = changed;
  }

  /** "alike", "behind", "locked" until the GM allows it, "failing", or "diverged". */
  stateOf(name) {
    const { bytes, notes } = this.#folder.files.get(name);
    return this.#states.get(name) ?? (commitsOf(bytes) === notes.picked.commits ? "alike" : "behind");
  }

  async nameOf(handle) {
    for (const [name, { notes }] of this.#folder.files) {
      if (await notes.picked?.handle.isSameEntry(handle)) return name;
    }
  }

  /** Make this the campaign's file. It now holds `bytes`, which the GM has agreed to replace. */
  async link(name, handle, bytes) {
    const other = await this.nameOf(handle);
    if (other) await this.unlink(other);
    await this.#folder.note(name, { picked: { handle, hashes: [await hashOf(bytes)], commits: -1 } });
    this.#states.delete(name);
    this.#stamps.delete(name);
  }

  unlink(name) {
    return this.#folder.note(name, { picked: null });
  }

  /** In turn: take in what other programs have played, and start writing out what they have not seen. */
  async follow(name) {
    if (!this.#folder.files.get(name)?.notes.picked || this.#writing.has(name)) return;
    const state = await this.#read(name).catch(() => "failing");
    this.#states.set(name, state);
    if (this.stateOf(name) === "behind") this.#write(name);
  }

  async #read(name) {
    const { bytes, notes: { picked } } = this.#folder.files.get(name);
    if ((await picked.handle.queryPermission({ mode: "readwrite" })) !== "granted") return "locked";
    const file = await picked.handle.getFile();
    const stamp = `${file.lastModified} ${file.size}`;
    if (stamp === this.#stamps.get(name)) return null;
    const theirs = await bytesOf(file);
    const hash = await hashOf(theirs);
    if (!picked.hashes.includes(hash)) {
      // A file with fewer commits is an older one, put back by hand or by a program that syncs folders.
      const follows = isWhole(theirs) && commitsOf(theirs) > picked.commits;
      if (!follows || commitsOf(bytes) !== picked.commits) return "diverged";
      await this.#folder.note(name, { picked: { ...picked, hashes: [hash], commits: commitsOf(theirs) } }, theirs);
    }
    this.#stamps.set(name, stamp);
    return null;
  }

  async #write(name) {
    const { bytes, notes: { picked } } = this.#folder.files.get(name);
    const note = (more) =>
      this.#inTurn(() => {
        if (this.#folder.files.get(name)?.notes.picked?.handle !== picked.handle) throw new Error("Another file was picked.");
        return this.#folder.note(name, { picked: { ...picked, ...more } });
      });
    this.#writing.add(name);
    try {
      const hash = await hashOf(bytes);
      await note({ hashes: [...new Set([...picked.hashes, hash])] });
      // The browser writes to a file of its own, and puts that in place on closing.
      const stream = await picked.handle.createWritable();
      await stream.write(bytes);
      await stream.close();
      await note({ hashes: [hash], commits: commitsOf(bytes) });
    } catch {
      this.#states.set(name, "failing");
    }
    this.#writing.delete(name);
    if (this.#states.get(name) !== "failing") await this.#inTurn(() => this.follow(name));
    this.#changed();
  }
}
