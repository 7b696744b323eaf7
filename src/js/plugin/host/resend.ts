import { TOOL_SEARCH_NAME } from '../names.ts'
import type { Host, ModelRequest, Session } from './types.ts'

/**
 * Sends a session's requests with the addon's repairs made. The host retries a step with the tools that it has frozen,
 * so a repair can only be made on the way to the provider.
 */
export class Resender {
  readonly #sessionId: string
  readonly #withdrawn: readonly string[]
  readonly #searchName: string
  readonly #repaired = new WeakSet<ModelRequest>()

  constructor(session: Session, withdrawn: readonly string[], searchName: string) {
    this.#sessionId = session.id
    this.#withdrawn = withdrawn
    this.#searchName = searchName
  }

  /** The answer to `request` once repaired, unless it is another session's or is the repaired one itself. */
  send(host: Host, request: ModelRequest): AsyncIterable<unknown> | undefined {
    if (this.#repaired.has(request) || request.sessionId !== this.#sessionId || !request.tools) return undefined
    const tools = request.tools
      .filter(({ name }) => !this.#withdrawn.includes(name))
      .map((tool) => (tool.name === TOOL_SEARCH_NAME ? { ...tool, name: this.#searchName } : tool))
    // Without its history of tools, a route lists them all and adds none natively.
    const { toolHistory: _, ...plain } = request
    const repaired = { ...plain, tools }
    this.#repaired.add(repaired)
    return host.get('llm')?.stream(repaired)
  }
}
