import type * as Addon from '#addon'
import { AgentTools } from '../core/index.ts'
import { areContextsSuppressed } from './host/assemblies.ts'
import { Filter } from './host/filter.ts'
import type { Hider } from './host/hider.ts'
import { eventsOf, LogReader, messageOf, textOf } from './host/log.ts'
import { Mask } from './host/mask.ts'
import { amend, rewrite } from './host/prompt.ts'
import { addsToolsNatively, isPlanning, type Model, modelOf } from './host/route.ts'
import type * as Dsh from './host/types.ts'
import { ownTools } from './own-tools.ts'
import type { Runtime } from './runtime.ts'

/** One live agent: forwards what happens to it to the addon, and the addon's answers to its hider. */
export class Conversation {
  readonly agent: Dsh.Agent
  readonly tools: AgentTools<Dsh.ToolSchema>
  readonly route: Addon.Route = { nativeAdditions: false, codeMode: false, contextsSuppressed: false }
  readonly #runtime: Runtime
  readonly #log = new LogReader()
  #hider: Hider | undefined
  /** The registry's version when the hider was chosen. */
  #chosenAt = -1
  #users = 0
  #model: Model = {}
  /** The open step's assembly, as the host made it and as the host now holds it. */
  #step: { source: Dsh.Assembly; held: Dsh.Assembly } | undefined

  constructor(runtime: Runtime, agent: Dsh.Agent) {
    this.#runtime = runtime
    this.agent = agent
    this.tools = new AgentTools(runtime.engine)
    for (const event of eventsOf(agent.session)) {
      if (event.type === 'user/message' && event.surfaceOp === 'append') this.#hear(event.data as Dsh.Message)
      this.#record(event)
    }
    if (agent.session.header.origin === 'subagent') this.tools.native.signal('subagent')
    this.#chooseHider()
  }

  /** A PTC agent is left alone unless `deferInPtc` is set. */
  get #isIdle(): boolean {
    return this.route.codeMode && !this.#runtime.defersInPtc
  }

  onEvent(event: Dsh.SessionEvent): void {
    const recorded = this.#record(event)
    if (recorded?.type === 'Call') this.#hider?.expose(recorded.name)
    if (recorded?.type === 'Compaction' || recorded?.type === 'Pruning') this.#amend()
    if (event.type === 'step/end' || event.type === 'turn/end') this.#step = undefined
    if (event.type === 'turn/start') this.#chosenAt = -1
    if (event.type === 'turn/start' || event.type === 'step/end') this.#beforeStep()
    if (event.type === 'turn/end' && this.#users === 0) this.#hider?.rest()
  }

  onClaimed(message: Dsh.Message): void {
    this.#hear(message)
    this.#beforeStep()
  }

  /** Takes in the messages that other plugins added to the step after its assembly. */
  onStep(added: readonly Dsh.Message[]): void {
    for (const message of added) this.#hear(message)
    if (this.#inherit() || added.length > 0) this.#amend()
  }

  onResult(call: Dsh.ToolCall, { isError, content, value }: Dsh.ToolResult): void {
    if (isError || !this.#log.openCalls.has(call.rootCallId ?? call.callId)) return
    const startedJob = typeof value === 'object' && value !== null && 'jobId' in value
    this.tools.native.hearResult({ tool: call.name, text: textOf(content), startedJob }, () => JSON.stringify(value))
  }

  /** Reads an assembly that was begun at the registry's `version`. */
  async observe(assembly: Dsh.Assembly, context: Dsh.AssembleContext, version: number): Promise<void> {
    const model = modelOf(assembly, context)
    if (model.provider !== this.#model.provider || model.model !== this.#model.model) {
      this.#model = model
      this.#updateRoute({ nativeAdditions: await addsToolsNatively(this.#runtime.host, model) })
    }
    const contextsSuppressed = areContextsSuppressed(assembly)
    if (contextsSuppressed !== this.route.contextsSuppressed) this.#updateRoute({ contextsSuppressed })
    this.#hider?.observe(assembly, version)
  }

  /** The assembly that the model should get in place of `source`, which has been observed. */
  present(source: Dsh.Assembly): Dsh.Assembly {
    if (this.#isIdle) return source
    if (isPlanning(this.#runtime.host, this.agent, source)) this.tools.native.signal('plan')
    this.#step = { source, held: this.#rewrite(source) }
    return this.#step.held
  }

  /** Why the host must not run `call`, if it is the model's own and its request did not offer the tool. */
  async gate(call: Dsh.ToolCall): Promise<string | null> {
    const isModels = call.parent === undefined && this.#log.openCalls.get(call.callId) === call.name
    if (!isModels || this.#isIdle) return null
    // A host that cannot assemble reports that itself, at its next step. The last catalog will do until then.
    await this.#hider?.refresh()?.catch(() => {})
    return this.tools.gate(call.name)
  }

  /** Runs `work` between assemblies, with `tools` up to date and their definitions at hand until it ends. */
  async withTools<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#users++
    try {
      await this.#hider?.refresh()
      return await work()
    } finally {
      this.#users--
    }
  }

  /** Lets the host run a loaded tool for the rest of this step. */
  expose(name: string): void {
    this.#hider?.expose(name)
  }

  dispose(): void {
    this.#hider?.dispose()
    this.#hider = this.#step = undefined
    this.tools.close()
  }

  #hear(message: Dsh.Message): void {
    this.tools.native.hear(messageOf(message, this.agent.session))
  }

  #record(event: Dsh.SessionEvent): Addon.LogEvent | undefined {
    const recorded = this.#log.read(event)
    if (recorded) this.tools.native.record(recorded)
    return recorded
  }

  #beforeStep(): void {
    this.#chooseHider()
    if (this.#isIdle) return
    this.#runtime.assemblies.goFirst()
    this.#inherit()
    if (isPlanning(this.#runtime.host, this.agent)) this.tools.native.signal('plan')
    this.#hider?.beforeStep()
  }

  /** A preset can put an agent in PTC mode, or take it out, at any time between steps. */
  #chooseHider(): void {
    const { registry, assemblies } = this.#runtime
    const codeMode = this.#chosenAt === registry.version ? this.route.codeMode : registry.isCodeMode(this.agent)
    this.#chosenAt = registry.version
    const Kind = codeMode || !assemblies.carryTools ? Mask : Filter
    if (this.#hider instanceof Kind && codeMode === this.route.codeMode) return
    if (!assemblies.carryTools && !registry.canMask) throw new Error('this version of DSH has no way to hide a tool')

    this.#hider?.dispose()
    this.#updateRoute({ codeMode })
    const { agent, tools } = this
    const inspect = (): Promise<void> => assemblies.inspect(agent)
    this.#hider = new Kind({ agent, tools, registry, ownTools: ownTools(this.#runtime, this), inspect })
  }

  #updateRoute(change: Partial<Addon.Route>): void {
    this.tools.native.setRoute(Object.assign(this.route, change))
  }

  /** A fork's log ends with its parent's last whole turn, so the loads of the open one come from the live parent. */
  #inherit(): boolean {
    const parent = this.#runtime.parentOf(this.agent)
    return parent !== undefined && this.tools.native.inherit(parent.tools.native)
  }

  #rewrite(source: Dsh.Assembly): Dsh.Assembly {
    return rewrite(source, this.#hider ? this.#hider.toolsFor(source) : source.tools, this.tools)
  }

  #amend(): void {
    if (this.#step) amend(this.#step.held, this.#rewrite(this.#step.source))
  }
}
