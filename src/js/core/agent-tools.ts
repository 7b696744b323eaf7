import type * as Addon from '#addon'
import { loadAddon } from './addon.ts'
import { encodeTools, type ToolDefinition } from './encode.ts'
import type { Engine } from './engine.ts'
import { bounded, definitionOf, toJson } from './json.ts'

/** Tools encoded between two turns of the event loop: about 10 ms of work. */
const SLICE = 500

/** The answer to a call of `defer_execute_tool`. */
export interface Execution<Tool> {
  reply: Addon.Reply
  /** With `loading: proxy` or `auto`: the call to make in place of that reply, and text to add to its result. */
  call?: Omit<Addon.Call, 'tool'> & { tool: Tool }
}

/** One agent's tools: which its next request offers, which it has loaded, and which it may call. */
export class AgentTools<Tool extends ToolDefinition = ToolDefinition> {
  /** @internal The calls that need no tool definitions. */
  readonly native: Addon.Agent
  readonly #engine: Engine
  #tools: readonly Tool[] = []
  #names: string[] = []
  /** Settles when the addon has an index of the current tools. */
  #indexed: Promise<void> | undefined

  readonly #define = (position: number): Addon.Definition => definitionOf(this.#tools[position]!)

  constructor(engine: Engine) {
    this.#engine = engine
    this.native = new (loadAddon().Agent)(engine.native)
  }

  /** Sets every tool that the agent may use, `engine.tools` included. Call it again when they change; loads stay. */
  setTools(tools: readonly Tool[], { ownScope = [], pinned = [] }: Partial<Omit<Addon.Listing, 'names'>> = {}): void {
    this.#tools = [...tools]
    this.#names = tools.map((tool) => tool.name)
    this.#indexed = undefined
    const refusal = this.native.admit(tools.length)
    if (refusal) this.#engine.warnOnce('catalog', `${refusal}, so nothing is deferred.`)
    else this.native.setCatalog({ names: this.#names, ownScope, pinned }, this.#define)
  }

  /** @internal Takes fresh copies of the same tools, and says whether they are the same, by name. */
  renew(tools: readonly Tool[]): boolean {
    const names = this.#names
    if (tools.length !== names.length) return false
    for (let at = 0; at < names.length; at++) if (tools[at]!.name !== names[at]) return false
    this.#tools = tools
    return true
  }

  /** @internal Lets go of the definitions until the next `renew` or `setTools`. */
  release(): void {
    this.#tools = []
  }

  /** The tools for the next request, in order. Call it once for each request: loads count from here. */
  offer(): Tool[] {
    const offered = this.native.offer(this.#define)
    if (offered) return offered.map((position) => this.#tools[position]!)
    return this.#tools.filter((tool) => !this.#engine.owns(tool.name))
  }

  /** @internal The names of the deferred tools that are not in the list. */
  unlisted(): string[] {
    return this.native.unlisted().map((position) => this.#names[position]!)
  }

  /** The notes for the next request (the hint, for one), and what becomes of each named prompt section. */
  prompt(sections: string[] = []): Addon.Prompt {
    return this.native.prompt(sections, this.#define)
  }

  /** Why the model's direct call of `name` must be refused, or `null` to run it. A refusal loads the tool. */
  gate(name: string): string | null {
    return this.native.gate(name, this.#define)
  }

  /** Answers a call of `tool_search`. Rejects, with a message for the model, on malformed or oversized arguments. */
  search(args: unknown): Promise<Addon.Reply> {
    return this.#ask(args, (request) => this.native.search(request, this.#define))
  }

  /** Finds tools, given the arguments of `tool_search`, and loads none. */
  peek(args: unknown): Promise<Addon.Match[]> {
    return this.#ask(args, (request) => this.native.peek(request, this.#define))
  }

  /** Loads tools by name on the program's behalf. */
  load(names: string | readonly string[]): Promise<Addon.Match[]> {
    return this.#ask({ tool_names: names }, (request) => this.native.load(request, this.#define))
  }

  /** Answers a call of `defer_execute_tool`. It runs nothing itself. */
  execute(args: unknown): Execution<Tool> {
    const { reply, call } = this.native.execute(toJson(args), this.#define)
    return call ? { reply, call: { ...call, tool: this.#tools[call.tool]! } } : { reply }
  }

  /** What is visible, loaded and deferred, and why. */
  status(): Addon.Status {
    return this.native.status(this.#define)
  }

  /** Frees this agent's share of the native memory now, not at some later garbage collection. */
  close(): void {
    this.native.close()
    this.#tools = this.#names = []
    this.#indexed = undefined
  }

  /** @internal Runs `/lazy-tools`. */
  async command(input: string): Promise<string> {
    const command = new (loadAddon().Command)(input)
    if (command.needsIndex) await this.index()
    return this.native.command(command, this.#define)
  }

  /** @internal Indexes the current tools without holding up the event loop. */
  async index(): Promise<void> {
    const indexed = (this.#indexed ??= this.#buildIndex())
    await indexed
    if (this.#indexed !== indexed) await this.index()
  }

  async #ask<Answer>(args: unknown, answer: (request: Addon.SearchRequest) => Answer): Promise<Answer> {
    const request = new (loadAddon().SearchRequest)(toJson(args, bounded))
    if (request.needsIndex) await this.index()
    return answer(request)
  }

  *#encode(): Generator<string> {
    // Past the tool limit the addon holds no catalog, so an index would find nothing.
    const [tools, count] = [this.#tools, this.native.toolCount]
    for (let at = 0; at < count; at += SLICE) yield encodeTools(tools.slice(at, at + SLICE))
  }

  async #buildIndex(): Promise<void> {
    const names = this.#names
    const builder = new (loadAddon().IndexBuilder)(this.#engine.native)
    for (const slice of this.#encode()) {
      builder.add(slice)
      await new Promise(setImmediate)
    }
    const built = await builder.build()
    if (names === this.#names) this.#adopt(built)
  }

  #adopt(built: Addon.BuiltIndex): void {
    const warning = this.native.setIndex(built)
    if (warning) this.#engine.warnOnce('lexicon', warning)
  }
}
