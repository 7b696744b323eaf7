import { TOOL_SEARCH_NAME } from '../names.ts'
import { callable } from './prompt.ts'
import type { Host, ModelRequest, Session, ToolSchema } from './types.ts'

/** Changes one step's requests on their way to the provider, which is the only way once the host has fixed its tools. */
export class Resender {
  readonly #sessionId: string
  readonly #loaded: readonly string[]
  readonly #resent = new WeakSet<ModelRequest>()
  #repair: { withdrawn: readonly string[]; searchName: string } | undefined

  constructor(session: Session, loaded: readonly string[]) {
    this.#sessionId = session.id
    this.#loaded = loaded
  }

  /** The provider has refused the request, and the host is about to send the same one again. */
  repair(withdrawn: readonly string[], searchName: string): void {
    this.#repair = { withdrawn, searchName }
  }

  /** The answer to `request` once changed, unless it needs no change or is another session's. */
  send(host: Host, request: ModelRequest): AsyncIterable<unknown> | undefined {
    if (request.sessionId !== this.#sessionId || this.#resent.has(request)) return undefined
    const changed = this.#change(request)
    if (!changed) return undefined
    this.#resent.add(changed)
    return host.get('llm')?.stream(changed)
  }

  #change({ tools, toolHistory, ...rest }: ModelRequest): ModelRequest | undefined {
    if (!tools) return undefined
    const release = (tool: ToolSchema): ToolSchema => callable(tool, this.#loaded)
    if (this.#repair) {
      const { withdrawn, searchName } = this.#repair
      const kept = tools.filter(({ name }) => !withdrawn.includes(name)).map(release)
      // Without its history of tools, a route lists them all and adds none natively.
      return {
        ...rest,
        tools: kept.map((tool) => (tool.name === TOOL_SEARCH_NAME ? { ...tool, name: searchName } : tool)),
      }
    }
    if (tools.every((tool) => release(tool) === tool)) return undefined
    const history = toolHistory && { toolHistory: { ...toolHistory, tools: toolHistory.tools.map(release) } }
    return { ...rest, ...history, tools: tools.map(release) }
  }
}
