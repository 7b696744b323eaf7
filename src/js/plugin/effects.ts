import type { Dispose } from './host/types.ts'

/** Registrations that are undone together, the last first. */
export class Effects {
  readonly #undos: Dispose[] = []

  get isEmpty(): boolean {
    return this.#undos.length === 0
  }

  add(undo: Dispose): void {
    this.#undos.push(undo)
  }

  /** Undoes each one, whatever the others throw, and then throws the first fault. */
  dispose(): void {
    const faults: unknown[] = []
    for (const undo of this.#undos.splice(0).toReversed()) {
      try {
        undo()
      } catch (fault) {
        faults.push(fault)
      }
    }
    if (faults.length > 0) throw faults[0]
  }
}
