import type { AgentTools, Engine } from '../core/index.ts'
import { isRefusal } from '../core/json.ts'
import { Conversation } from './conversation.ts'
import { Assemblies } from './host/assemblies.ts'
import { Registry } from './host/registry.ts'
import type { Agent, Host, Session, ToolSchema } from './host/types.ts'
import { reportFailure } from './report.ts'

const IS_OFF = 'lazy-tools is off, and no tool is hidden'

/** The loaded plugin: its agents, and the switch that turns it off at the first fault. */
export class Runtime {
  readonly host: Host
  readonly engine: Engine
  readonly defersInPtc: boolean
  readonly registry: Registry
  readonly assemblies: Assemblies
  readonly #conversations = new Map<Session, Conversation>()
  #isOn = true

  constructor(host: Host, engine: Engine) {
    this.host = host
    this.engine = engine
    this.defersInPtc = engine.native.deferInPtc
    this.registry = new Registry(host)
    this.assemblies = new Assemblies(host)
  }

  attach(agent: Agent): void {
    if (!this.#isOn || this.#conversations.has(agent.session)) return
    this.assemblies.detect()
    this.guard(() => this.#conversations.set(agent.session, new Conversation(this, agent)))
  }

  detach(session: Session): void {
    const conversation = this.#conversations.get(session)
    this.#conversations.delete(session)
    this.guard(() => conversation?.dispose())
  }

  /** Undoes everything, which leaves every tool visible and callable. */
  stop(): void {
    this.#isOn = false
    for (const session of this.#conversations.keys()) this.detach(session)
  }

  find(session: Session | undefined): Conversation | undefined {
    return session && this.#conversations.get(session)
  }

  parentOf({ session }: Agent): Conversation | undefined {
    const { parentSession } = session.header
    return parentSession === undefined ? undefined : this.find(this.host.agents.get(parentSession)?.session)
  }

  /** Runs a hook's work. A fault turns the plugin off and never reaches the host. */
  guard<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (fault) {
      return this.fail(fault)
    }
  }

  /** Turns the plugin off, and says why once. */
  readonly fail = (fault: unknown): undefined => {
    if (!this.#isOn) return
    this.stop()
    reportFailure(fault, 'Restart DSH to try again, and please report this.')
  }

  /** Asks an agent's tools something for a caller who awaits the answer. Bad input rejects, and harms nothing. */
  async ask<Answer>(
    conversation: Conversation | undefined,
    question: (tools: AgentTools<ToolSchema>) => Answer | Promise<Answer>,
  ): Promise<Answer> {
    if (!this.#isOn) throw new Error(IS_OFF)
    if (!conversation) throw new Error('lazy-tools does not know this agent; it may have been disposed')
    return conversation.withTools(async () => {
      try {
        return await question(conversation.tools)
      } catch (error) {
        if (isRefusal(error)) throw new Error(error.message, { cause: error })
        this.fail(error)
        throw new Error(IS_OFF, { cause: error })
      }
    })
  }
}
