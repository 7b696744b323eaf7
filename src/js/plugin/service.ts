import { loadAddon } from '../core/addon.ts'
import type { Match, Status } from '../core/index.ts'
import type { Agent } from './host/types.ts'
import type { Question } from './own-tools.ts'
import type { Runtime } from './runtime.ts'

/** A live DSH agent, such as a tool's `exec.agent`. */
export interface AgentRef {
  readonly session: object
}

/** The `lazyTools` service. Its promises reject on input past a limit, and for an agent that is not live. */
export interface LazyTools {
  /** The agent's tools that best match `query`. It loads nothing: a hidden tool's status is `deferred`. */
  search(agent: AgentRef, query: string, options?: { limit?: number }): Promise<Match[]>
  /** Loads tools by name, from the agent's next request on. */
  load(agent: AgentRef, names: string | readonly string[]): Promise<Match[]>
  /** Keeps the tools that match these names or `*` patterns visible to every agent, until the result is called. */
  pin(patterns: string | readonly string[]): () => void
  /** What `/lazy-tools` shows, as data. */
  status(agent: AgentRef): Promise<Status>
}

export function createService(runtime: Runtime): LazyTools {
  const ask = async <Answer>(agent: AgentRef, question: Question<Answer>): Promise<Answer> =>
    runtime.expect(agent as Agent | undefined).ask(question)
  return {
    search: (agent, query, { limit } = {}) => ask(agent, (tools) => tools.peek({ query, top_k: limit })),
    load: (agent, names) => ask(agent, (tools) => tools.load(names)),
    status: (agent) => ask(agent, (tools) => tools.status()),
    pin(patterns) {
      const pinned = [patterns].flat()
      loadAddon().checkPatterns([...runtime.registry.pinned, ...pinned])
      return runtime.registry.pin(pinned)
    },
  }
}
