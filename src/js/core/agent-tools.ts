import type { Match, Status } from '#addon'
import type { Engine } from './engine.ts'
import { AgentHandle, requestEvent } from './internal/agent-handle.ts'
import { engineHandles } from './internal/engine-handle.ts'
import { type AnyTool, nameOf, type ToolDefinition } from './shapes.ts'

/** The answer to a call that loads tools. */
export interface Reply {
  matches: Match[]
  /** How many tools are still hidden. */
  remainingDeferred: number
  /** What the model reads. */
  text: string
}

/** The answer to a call of `defer_execute_tool`. */
export interface Execution<Tool> {
  reply: Reply
  /** With `loading: proxy` or `auto`: the call to make in place of that reply. */
  call?: {
    tool: Tool
    /** A JSON object. */
    arguments: string
    /** Text to add to an error that is about the arguments. */
    afterError?: string
  }
}

/** What the provider reported for one request, in tokens. */
export interface Usage {
  /** The whole request, cached or not. */
  promptTokens: number
  cachedTokens?: number
  outputTokens?: number
}

/** One agent's tools: which its next request offers, which it has loaded, and which it may call. */
export class AgentTools<Tool extends AnyTool = ToolDefinition> {
  readonly #engine: Engine
  readonly #agent: AgentHandle<Tool>
  #offered: readonly Tool[] = []

  constructor(engine: Engine) {
    const handle = engineHandles.get(engine)
    if (!handle) throw new TypeError('engine must be an Engine')
    this.#engine = engine
    this.#agent = new AgentHandle(handle)
  }

  /**
   * Sets every tool that the agent may use, `engine.tools` included. Call it again when they change; loads stay.
   * @throws If a tool has no name. The old tools then stay.
   */
  setTools(tools: readonly Tool[]): void {
    if (!Array.isArray(tools)) throw new TypeError(`tools must be an array, not ${typeof tools}`)
    const nameless = tools.findIndex((tool) => typeof nameOf(tool) !== 'string')
    if (nameless >= 0) throw new TypeError(`tools[${nameless}] has no name`)
    this.#agent.setTools([...tools])
  }

  /** The tools for the next request, in order. Call it once for each request: loads count from here. */
  offer(): Tool[] {
    const { native, define, tools } = this.#agent
    const offered = native.plan(null, define).tools?.map((position) => tools[position]!)
    native.commit(null, define)
    if (!offered) return tools.filter((tool) => !this.#engine.owns(nameOf(tool)))
    const isSame = offered.length === this.#offered.length && offered.every((tool, at) => tool === this.#offered[at])
    if (!isSame) native.handle(requestEvent((this.#offered = [...offered])))
    return offered
  }

  /** The text to send with the next request: the hint, if any tool is deferred. */
  prompt(): { notes: { name: string; text: string }[] } {
    const { hint } = this.#agent.native.plan(null, this.#agent.define)
    return { notes: hint ? [{ name: 'lazy-tools:hint', text: hint }] : [] }
  }

  /** Reports an answer's usage. `loading: auto` and `status().savings` go by it. */
  answered({ promptTokens, cachedTokens = 0, outputTokens = 0 }: Usage): void {
    this.#agent.native.handle({ type: 'Answer', promptTokens, cachedTokens, outputTokens })
  }

  /** Reports that the history was replaced by a summary, so that the schemas in it are gone. */
  compacted(): void {
    this.#agent.native.handle({ type: 'Compaction' })
  }

  /** Why the model's direct call of `name` must be refused, or `null` to run it. A refusal loads the tool. */
  gate(name: string): string | null {
    const denial = this.#agent.native.gate(name, this.#agent.define)
    if (denial === null && !this.#engine.owns(name)) this.#agent.native.handle({ type: 'Result', name, bytes: 0 })
    return denial
  }

  /** Answers a call of `tool_search`. Rejects, with a message for the model, on malformed or oversized arguments. */
  async search(args: unknown): Promise<Reply> {
    const { receipt, ...reply } = await this.#agent.search(args)
    this.#replied(0, reply, receipt)
    return reply
  }

  /** Answers a call of `defer_execute_tool`. It runs nothing itself. */
  execute(args: unknown): Execution<Tool> {
    const { reply: logged, call } = this.#agent.execute(args)
    const { receipt, ...reply } = logged
    this.#replied(1, reply, receipt)
    return call ? { reply, call: { ...call, tool: this.#agent.tools[call.tool]! } } : { reply }
  }

  /** Finds tools, given the arguments of `tool_search`, and loads none. */
  peek(args: unknown): Promise<Match[]> {
    return this.#agent.peek(args)
  }

  /** Loads tools by name on the program's behalf. */
  load(names: string | readonly string[]): Promise<Match[]> {
    return this.#agent.load(names)
  }

  /** What is visible, loaded and deferred, and why. */
  status(): Status {
    return this.#agent.status()
  }

  /** Frees this agent's share of the native memory now. Every other method throws from then on. */
  close(): void {
    this.#agent.close()
    this.#offered = []
  }

  /** Tells the ledger of a reply by the tool at `own` in `engine.tools`, as a host's log would. */
  #replied(own: number, { text }: Reply, receipt: object): void {
    const { name } = this.#engine.tools[own]!
    this.#agent.native.handle({ type: 'Result', name, bytes: Buffer.byteLength(text), meta: JSON.stringify(receipt) })
  }
}
