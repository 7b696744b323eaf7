import type { Agent, AssembleContext, Assembly, Dispose, Events, Host } from './types.ts'

/** Our place in the host's prompt assembly, what its assemblies can do, and those made only to look. */
export class Assemblies {
  readonly #host: Host
  readonly #inspections = new WeakSet<AssembleContext>()
  /** The contexts of our peeks, each with what it saw. */
  readonly #peeks = new WeakMap<AssembleContext, Assembly | undefined>()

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
    if (this.#carriesTools === undefined) this.peek()
  }

  listen(listener: Events['system-prompt/assemble']): Dispose {
    this.#listener = (assembly, context, next) => {
      this.#carriesTools = Array.isArray(assembly.tools)
      if (!this.#peeks.has(context)) return listener(assembly, context, next)
      this.#peeks.set(context, assembly)
      return Promise.resolve(assembly)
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

  /**
   * The prompt as the host would assemble it now, before other listeners change it. The host gives no chance to wait
   * before it captures a step's tools, but it calls its first listener before it yields.
   */
  peek(agent?: Agent): Assembly | undefined {
    const context = agent ? { agent, scope: agent } : {}
    this.#peeks.set(context, undefined)
    this.goFirst()
    // A host that cannot assemble reports that itself, at its next step.
    this.#host.systemPrompt.assemble(context).catch(() => {})
    return this.#peeks.get(context)
  }

  /** Has the host assemble a prompt through every listener, and send it nowhere. */
  async inspect(agent: Agent): Promise<void> {
    const context = { agent, scope: agent }
    this.#inspections.add(context)
    this.goFirst()
    await this.#host.systemPrompt.assemble(context)
  }

  isInspection(context: AssembleContext): boolean {
    return this.#inspections.has(context)
  }
}
