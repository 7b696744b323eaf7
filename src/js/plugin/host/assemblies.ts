import type { Agent, AssembleContext, Dispose, Events, Host } from './types.ts'

/** Our place in the host's prompt assembly, what its assemblies can do, and those made only to look. */
export class Assemblies {
  readonly #host: Host
  readonly #inspections = new WeakSet<AssembleContext>()

  #carriesTools: boolean | undefined
  #listener: Events['system-prompt/assemble'] | undefined
  #unlisten: Dispose | undefined

  constructor(host: Host) {
    this.#host = host
  }

  /** Whether a listener can filter an assembly's tools. Assumed until one shows otherwise. */
  get carryTools(): boolean {
    return process.env.DSH_LAZY_TOOLS_HIDE !== 'mask' && this.#carriesTools !== false
  }

  /** Learns `carryTools` ahead of the first step, since a mask must be in place before its assembly. */
  detect(): void {
    // If the host cannot assemble yet, the next agent's creation or first step tells instead.
    if (this.#carriesTools === undefined) this.inspect().catch(() => {})
  }

  listen(listener: Events['system-prompt/assemble']): Dispose {
    this.#listener = (assembly, context, next) => {
      this.#carriesTools = Array.isArray(assembly.tools)
      return listener(assembly, context, next)
    }
    this.goFirst()
    this.detect()
    return () => {
      this.#listener = undefined
      this.#unlisten?.()
    }
  }

  /** Puts our listener ahead of any added since, so that it acts last and never offers a tool that one of them removes. */
  goFirst(): void {
    if (!this.#listener) return
    this.#unlisten?.()
    this.#unlisten = this.#host.on('system-prompt/assemble', this.#listener, { prepend: true })
  }

  async inspect(agent?: Agent): Promise<void> {
    const context = agent ? { agent, scope: agent } : {}
    this.#inspections.add(context)
    this.goFirst()
    await this.#host.systemPrompt.assemble(context)
  }

  isInspection(context: AssembleContext): boolean {
    return this.#inspections.has(context)
  }
}
