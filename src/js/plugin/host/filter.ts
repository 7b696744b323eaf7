import type { Hider, Subject } from './hider.ts'
import type { Assembly, Dispose, ToolSchema } from './types.ts'

/**
 * Hides tools by leaving them out of the assembly, on hosts whose assembly carries them. The registry stays as it is.
 *
 * The catalog is what the other listeners left in the assembly, so a tool that one of them removes stays removed.
 */
export class Filter implements Hider {
  readonly #subject: Subject
  readonly #registrations: Dispose[] = []
  #version = -1
  #hasDefinitions = false

  constructor(subject: Subject) {
    this.#subject = subject
    for (const tool of subject.ownTools) this.#registrations.push(subject.registry.register(subject.agent, tool))
  }

  beforeStep(): void {}

  observe({ tools: listed = [] }: Assembly, version: number): void {
    const { agent, tools, registry } = this.#subject
    if (version !== this.#version || !tools.renew(listed)) {
      tools.setTools(listed, { ownScope: registry.ownScope(agent), pinned: registry.pinned })
    }
    this.#version = version
    this.#hasDefinitions = true
  }

  toolsFor(): ToolSchema[] {
    return this.#subject.tools.offer()
  }

  refresh(): Promise<void> | undefined {
    const isCurrent = this.#hasDefinitions && this.#version === this.#subject.registry.version
    return isCurrent ? undefined : this.#subject.inspect()
  }

  expose(): void {}

  /** Each assembly holds its own copy of every schema, which an idle agent should not keep alive. */
  rest(): void {
    this.#subject.tools.release()
    this.#hasDefinitions = false
  }

  dispose(): void {
    for (const unregister of this.#registrations.splice(0)) unregister()
  }
}
