import type * as Addon from '#addon'
import type { Hider, Subject } from './host/hider.ts'
import { noticeMessage } from './host/log.ts'
import { amend, callable, rewrite } from './host/prompt.ts'
import { Resender } from './host/resend.ts'
import type * as Dsh from './host/types.ts'

export type Entered = Extract<Dsh.StepDecision, { kind: 'enter' }>

/** One step of an agent, from its assembly to its end: applies the addon's plan to its request, and to each retry. */
export class Step {
  /** The assembly as the host made it. */
  readonly source: Dsh.Assembly
  /** The assembly that the host holds in its place. */
  readonly held: Dsh.Assembly
  readonly #subject: Subject
  readonly #hider: Hider
  #resender: Resender | undefined

  constructor(subject: Subject, hider: Hider, source: Dsh.Assembly) {
    this.#subject = subject
    this.#hider = hider
    this.source = source
    this.held = this.#rewrite(this.#plan())
  }

  get isCommitted(): boolean {
    return this.#resender !== undefined
  }

  /** Plans once more, since the host may have compacted or added messages, and settles on that plan. */
  commit(decision: Entered): Entered {
    const { agent, tools } = this.#subject
    const plan = this.#plan()
    amend(this.held, this.#rewrite(plan))
    tools.native.commit(this.#hider.fixedTools(), tools.define)
    this.#resender = new Resender(agent.session, this.#loadedIn(plan))
    return {
      ...decision,
      ...(plan.notice && { messages: [...decision.messages, noticeMessage(plan.notice)] }),
      ...(plan.startsSeries && { startsRequestSeries: true }),
    }
  }

  /** Prepares another try of the request that has just failed, and says whether we want one. */
  retry(isRetriedAnyway: boolean): boolean {
    const { agent, tools, ownTools } = this.#subject
    const withdrawn = tools.native.retry()
    if (!withdrawn && !isRetriedAnyway) return false
    if (withdrawn) {
      if (ownTools.areRegistered) ownTools.register()
      this.#resender?.repair(withdrawn, ownTools.searchName)
    }
    const sent = this.held.tools
    const { notice } = this.#plan(sent && this.#positionsOf(sent))
    if (notice) agent.session.append('user/message', noticeMessage(notice), { surfaceOp: 'append' })
    return withdrawn !== null
  }

  /** Sends `request` in the host's place, if it is this step's and must be changed. */
  resend(host: Dsh.Host, request: Dsh.ModelRequest): AsyncIterable<unknown> | undefined {
    return this.#resender?.send(host, request)
  }

  #plan(fixedTools = this.#hider.fixedTools()): Addon.Plan {
    const { native, define } = this.#subject.tools
    return native.plan(fixedTools, define)
  }

  #positionsOf(listed: readonly Dsh.ToolSchema[]): number[] {
    const names = new Set(listed.map((tool) => tool.name))
    return this.#subject.tools.tools.flatMap((tool, position) => (names.has(tool.name) ? [position] : []))
  }

  #loadedIn(plan: Addon.Plan): string[] {
    return plan.tools?.slice(plan.visibleCount).map((position) => this.#subject.tools.tools[position]!.name) ?? []
  }

  #rewrite(plan: Addon.Plan): Dsh.Assembly {
    const loaded = this.#loadedIn(plan)
    const listed = this.#hider.toolsFor(this.source, plan)?.map((tool) => callable(tool, loaded))
    return rewrite(this.source, plan.sections, listed)
  }
}
