import type { Agent, AssembleContext, Assembly, Host } from './types.ts'

/** An empty context that a preset's suppression removes with the rest, which is the only way to see that it is on. */
const CANARY = 'lazy-tools'

/** Outlives a reload of the plugin, which so need not assemble a prompt to learn it again. */
const carriesToolsByHost = new WeakMap<object, boolean>()

/** What the host's prompt assemblies can do, and assemblies made only to look. */
export class Assemblies {
  readonly #host: Host
  readonly #inspections = new WeakSet<AssembleContext>()

  constructor(host: Host) {
    this.#host = host
    host.systemPrompt.context({ name: CANARY, order: 0, text: '' })
  }

  /** Whether a listener can filter an assembly's tools. Assumed until one shows otherwise. */
  get carryTools(): boolean {
    return process.env.DSH_LAZY_TOOLS_HIDE !== 'mask' && carriesToolsByHost.get(this.#host.root) !== false
  }

  /** Learns `carryTools` ahead of the first step, since a mask must be in place before its assembly. */
  detect(): void {
    // If the host cannot assemble yet, the next agent's creation or first step tells instead.
    if (!carriesToolsByHost.has(this.#host.root)) this.inspect().catch(() => {})
  }

  note(assembly: Assembly): void {
    carriesToolsByHost.set(this.#host.root, Array.isArray(assembly.tools))
  }

  async inspect(agent?: Agent): Promise<void> {
    const context = agent ? { agent, scope: agent } : {}
    this.#inspections.add(context)
    await this.#host.systemPrompt.assemble(context)
  }

  isInspection(context: AssembleContext): boolean {
    return this.#inspections.has(context)
  }
}

export function areContextsSuppressed(assembly: Assembly): boolean {
  return !assembly.contexts.some((context) => context.name === CANARY)
}
