import type * as Addon from '#addon'
import { loadAddon } from '../core/addon.ts'
import type { AgentHandle } from '../core/internal/agent-handle.ts'
import { Effects } from './effects.ts'
import { logAsNested } from './host/dispatch.ts'
import type { Registry } from './host/registry.ts'
import type { Agent, Block, Tool, ToolCall, ToolResult, ToolSchema } from './host/types.ts'

export type Question<Answer> = (tools: AgentHandle<ToolSchema>) => Answer | Promise<Answer>

/** The conversation that our tools answer for. */
export interface Caller {
  readonly agent: Agent
  readonly tools: AgentHandle<ToolSchema>
  ask<Answer>(question: Question<Answer>): Promise<Answer>
  expose(name: string): void
  fail(fault: unknown): void
}

const STRING = { type: 'string' }

function objectOf(properties: Record<string, object>): object {
  return { type: 'object', properties, required: Object.keys(properties) }
}

const SEARCH_VALUE = objectOf({
  matches: { type: 'array', items: objectOf({ name: STRING, description: STRING, status: STRING }) },
  remainingDeferred: { type: 'integer' },
  text: STRING,
})

interface ExecuteValue {
  toolName: string
  status: Addon.Match['status']
  content: readonly Block[]
  receipt: object
}

/** The tools that we add to one agent's scope. */
export class OwnTools {
  readonly #caller: Caller
  readonly #registry: Registry
  readonly #registrations = new Effects()
  readonly #everRegistered = new Set<string>()
  #definitions: Tool[] = []

  constructor(caller: Caller, registry: Registry) {
    this.#caller = caller
    this.#registry = registry
  }

  get searchName(): string {
    return this.#caller.tools.native.ownNames[0]!
  }

  get areRegistered(): boolean {
    return !this.#registrations.isEmpty
  }

  /**
   * The tools as the addon now wants them. The same array until they change, and then the old ones are unregistered.
   * @throws If another plugin's tool has the search tool's name.
   */
  current(): readonly Tool[] {
    if (namesOf(this.#definitions) === this.#caller.tools.native.ownNames.join()) return this.#definitions
    this.unregister()
    const schemas = this.#caller.tools.native.ownTools()
    // One lookup is enough, and each takes time linear in the catalog.
    if (this.#registry.has(this.#caller.agent, this.searchName)) {
      throw new Error(`another plugin already has a tool called ${this.searchName}; remove one of the two plugins`)
    }
    this.#definitions = schemas.map((schema, at) => (at === 0 ? this.#search(schema) : this.#execute(schema)))
    return this.#definitions
  }

  /** Brings the registry up to date with `current`. */
  register(): void {
    const tools = this.current()
    for (const tool of this.areRegistered ? [] : tools) {
      this.#registrations.add(this.#registry.register(this.#caller.agent, tool))
      this.#everRegistered.add(tool.name)
    }
  }

  unregister(): void {
    this.#definitions = []
    this.#registrations.dispose()
  }

  wasRegistered(name: string): boolean {
    return this.#everRegistered.has(name)
  }

  #search(schema: ToolSchema): Tool<Addon.Reply> {
    const caller = this.#caller
    return {
      ...schema,
      output: {
        schema: SEARCH_VALUE,
        render: (_, reply) => textBlocks(reply.text),
        presentationMeta: (_, reply) => reply.receipt,
      },
      execute: (args, call) =>
        caller.ask(async (tools) => {
          const reply = await tools.search(args)
          // A program's next `run_code` may be in this same step.
          const usable = call.parent ? reply.matches.filter(({ status }) => status.endsWith('loaded')) : []
          for (const { name } of usable) caller.expose(name)
          return reply
        }),
    }
  }

  #execute(schema: ToolSchema): Tool<ExecuteValue> {
    const [caller, registry] = [this.#caller, this.#registry]
    // A tool can fail only by throwing a message, so a proxied error's blocks are put back afterwards.
    const failures = new WeakMap<ToolCall, { message: string; content: readonly Block[] }>()

    async function run(call: ToolCall, name: string, proxied: Addon.Call): Promise<readonly Block[]> {
      // The host's pipeline turns a tool's failure into a result, so a rejection means that we cannot proxy here.
      const execute = (): Promise<ToolResult> => registry.execute(call, name, proxied.arguments)
      const result = await logAsNested(call, name, proxied.arguments, execute).catch((fault: unknown) => {
        if (!call.signal.aborted) caller.fail(fault)
        throw fault
      })
      for (const context of result.additionalContexts ?? []) call.deferContext(context)
      if (result.concludesTurn) call.concludeTurn()
      if (!result.isError) return result.content
      const message = result.error?.message ?? 'the call failed'
      const needsSchema = loadAddon().isAboutArguments(name, result.error?.info?.code, message)
      const content = [...result.content, ...textBlocks(needsSchema ? proxied.afterError : undefined)]
      failures.set(call, { message, content })
      throw new Error(message)
    }

    return {
      ...schema,
      output: {
        schema: objectOf({ toolName: STRING, status: STRING }),
        render: (_, value) => value.content,
        presentationMeta: (_, value) => value.receipt,
      },
      async execute(args, call): Promise<ExecuteValue> {
        const { reply, proxied, name } = await caller.ask((tools) => {
          const { reply, call: proxied } = tools.execute(args)
          const name = proxied && tools.tools[proxied.tool]!.name
          if (name) caller.expose(name)
          return { reply, proxied, name }
        })
        const { name: toolName = '', status = 'unavailable' } = reply.matches[0] ?? {}
        const content = proxied && name ? await run(call, name, proxied) : textBlocks(reply.text)
        return { toolName, status, content, receipt: reply.receipt }
      },
      finalizeContent(call, result) {
        const failure = failures.get(call)
        return failure && result.error?.message === failure.message ? failure.content : undefined
      },
    }
  }
}

function namesOf(tools: readonly Tool[]): string {
  return tools.map((tool) => tool.name).join()
}

function textBlocks(text: string | undefined): Block[] {
  return text === undefined ? [] : [{ type: 'text', text }]
}
