import type { Agent, Dispose, Host, Tool, ToolCall, ToolResult, ToolSchema } from './types.ts'

/** The host's tool registry, the same on every version. */
export class Registry {
  /** Rises with each change that is not ours. Listing the tools at every change would take quadratic time. */
  version = 0
  readonly #host: Host
  readonly #pins = new Set<readonly string[]>()
  #isOurChange = false

  constructor(host: Host) {
    this.#host = host
    host.on('tools/change', () => {
      if (!this.#isOurChange) this.version++
    })
  }

  /** The patterns that other plugins keep visible. */
  get pinned(): string[] {
    return [...this.#pins].flat()
  }

  get canMask(): boolean {
    const { tools } = this.#host
    return Boolean(tools.restrict && (tools.schemas ?? tools.getAll))
  }

  pin(patterns: readonly string[]): Dispose {
    this.#pins.add(patterns)
    this.version++
    return () => {
      if (this.#pins.delete(patterns)) this.version++
    }
  }

  list(agent: Agent): readonly ToolSchema[] {
    const { tools } = this.#host
    const uncopied = tools.getAll?.(agent) ?? tools.definitions?.(agent) ?? tools.view?.(agent).visible?.values()
    return uncopied ? [...uncopied] : (tools.schemas?.(agent) ?? [])
  }

  /** The host does not say whose a tool is, but no restriction reaches an agent's own. */
  ownScope(agent: Agent): string[] {
    const lift = this.restrict(agent, { allow: [] })
    try {
      return this.canMask ? this.list(agent).map((tool) => tool.name) : []
    } finally {
      lift()
    }
  }

  /** Whether the agent's model can call tools only from `run_code`. */
  isCodeMode(agent: Agent): boolean {
    const { tools } = this.#host
    const mode = tools.modeFor?.(agent)
    return mode ? mode === 'ptc' || mode === 'code' : tools.get('run_code', agent) !== undefined
  }

  restrict(agent: Agent, filter: { allow: string[] } | { deny: string[] }): Dispose {
    return this.#change(() => agent.ctx.tools.restrict?.(filter))
  }

  /** Adds `tool` to the agent's own scope. */
  register(agent: Agent, tool: Tool): Dispose {
    return this.#change(() => agent.ctx.tools.register(tool))
  }

  /**
   * Runs a tool through the host's whole pipeline, in place of the model's `call`. It has that call's id, so an approval
   * shows the right arguments, and no `parent`, since some hooks pass over calls made by code.
   */
  async execute({ callId, agent, signal }: ToolCall, name: string, argumentsJson: string): Promise<ToolResult> {
    const { tools } = this.#host
    const takesBatches = 'setExecutor' in tools || 'setRoot' in tools
    if (!takesBatches) {
      return (await tools.execute({ callId, name, arguments: JSON.parse(argumentsJson), agent, signal })) as ToolResult
    }
    const calls = [{ type: 'tool-call', id: callId, name, arguments: argumentsJson }]
    const batch = (await tools.execute({ calls, agent, signal })) as { results: [{ result: ToolResult }] }
    return batch.results[0].result
  }

  #change(make: () => Dispose | undefined): Dispose {
    const undo = this.#asOurs(make)
    return () => this.#asOurs(() => undo?.())
  }

  #asOurs<Result>(action: () => Result): Result {
    this.#isOurChange = true
    try {
      return action()
    } finally {
      this.#isOurChange = false
    }
  }
}
