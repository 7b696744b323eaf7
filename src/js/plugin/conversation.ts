import type * as Addon from '#addon'
import { AgentHandle } from '../core/internal/agent-handle.ts'
import type { EngineHandle } from '../core/internal/engine-handle.ts'
import { isRefusal } from '../core/json.ts'
import type { Habits } from './habits/index.ts'
import type { Assemblies } from './host/assemblies.ts'
import { Filter } from './host/filter.ts'
import type { Hider, Subject } from './host/hider.ts'
import { Listing } from './host/listing.ts'
import { eventsOf, LogReader, messageEvent, textOf } from './host/log.ts'
import { Mask } from './host/mask.ts'
import { amend, isSamePrompt } from './host/prompt.ts'
import type { Registry } from './host/registry.ts'
import { addsToolsNatively, forbidsProxy, type Model, modelId, modelOf } from './host/route.ts'
import type * as Dsh from './host/types.ts'
import { type Caller, OwnTools, type Question } from './own-tools.ts'
import type { Reporter } from './report.ts'
import { type Entered, Step } from './step.ts'

/** What all conversations share. */
export interface Surroundings {
  readonly host: Dsh.Host
  readonly engine: EngineHandle
  readonly reporter: Reporter
  readonly registry: Registry
  readonly assemblies: Assemblies
  readonly habits: Habits | undefined
  parentOf(agent: Dsh.Agent): Conversation | undefined
}

/** One live agent: tells the addon what happens to it, and applies the addon's plans. */
export class Conversation implements Caller {
  readonly agent: Dsh.Agent
  readonly tools: AgentHandle<Dsh.ToolSchema>
  readonly #surroundings: Surroundings
  readonly #ownTools: OwnTools
  readonly #subject: Subject
  readonly #log = new LogReader()
  #route: Addon.Route = { nativeAdditions: false, codeMode: false, runsOnlyDeclared: false }
  #sections: Addon.Section[] = []
  /** Absent while the settings leave this agent alone. */
  #hider: Hider | undefined
  /** The registry's version when the hider was chosen. */
  #chosenAt = -1
  #step: Step | undefined
  /** Present until a new conversation has taken its workspace's usual tools. */
  #habits: Habits | undefined
  #isOn = true
  #fault: string | undefined

  constructor(surroundings: Surroundings, agent: Dsh.Agent) {
    this.#surroundings = surroundings
    this.agent = agent
    this.#habits = surroundings.habits
    this.tools = new AgentHandle(surroundings.engine)
    const { registry, assemblies } = surroundings
    this.#ownTools = new OwnTools(this, registry)
    const setPrompt = this.#setPrompt.bind(this)
    this.#subject = { agent, tools: this.tools, registry, assemblies, ownTools: this.#ownTools, setPrompt }
  }

  /** Replays the log. */
  start(): void {
    const { session } = this.agent
    for (const event of eventsOf(session, this.#surroundings.reporter.warn)) {
      if (event.type === 'user/message' && event.surfaceOp === 'append') this.#hear(event.data as Dsh.Message)
      this.#record(event)
    }
    if (session.header.origin === 'subagent') this.tools.native.handle({ type: 'Subagent' })
    this.#chooseHider()
    if (this.#hider instanceof Mask) {
      // A mask is planned before the step's assembly, which is the filter's chance to wait for these.
      const { config } = session.requestHeader() ?? {}
      if (config) void this.guardAsync(() => this.#setModel(config))
      void this.guardAsync(async () => this.#habits?.prepare(session))
    }
    // Our tools otherwise wait for the first step, so that a plugin with a `tool_search` of its own can register it.
    if (this.#log.isInStep && this.#hider) this.#ownTools.register()
  }

  /** Undoes everything, which leaves every tool visible and callable. */
  stop(): void {
    if (!this.#isOn) return
    this.#isOn = false
    const step = this.#step
    const undos = [
      () => step && amend(step.held, this.withoutOwnTools(step.source)),
      () => this.#hider?.dispose(),
      () => this.#ownTools.unregister(),
      () => this.tools.close(),
    ]
    for (const undo of undos) {
      try {
        undo()
      } catch (fault) {
        this.#surroundings.reporter.leftAlone(fault)
      }
    }
    this.#hider = this.#step = undefined
  }

  /** Leaves this agent alone from now on, and says why. */
  readonly fail = (fault: unknown): undefined => {
    if (this.#isOn) this.#fault = this.#surroundings.reporter.leftAlone(fault)
    this.stop()
  }

  /** Runs a hook's work. A fault affects only this agent, and never reaches the host. */
  guard<Result>(work: () => Result): Result | undefined {
    try {
      return this.#isOn ? work() : undefined
    } catch (fault) {
      return this.fail(fault)
    }
  }

  async guardAsync<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    return this.guard(work)?.catch(this.fail)
  }

  /** Asks something for a caller who awaits the answer. Bad input rejects, and harms nothing. */
  async ask<Answer>(question: Question<Answer>): Promise<Answer> {
    try {
      // An agent that the settings leave alone has its tools listed only when someone asks.
      if (this.#isOn && !this.#hider) new Listing(this.agent, this.tools, this.#surroundings.registry).read()
      await this.#hider?.refresh()
      return await question(this.tools)
    } catch (error) {
      if (this.#isOn && isRefusal(error)) throw new Error(error.message, { cause: error })
      this.fail(error)
      const reloaded = 'lazy-tools was reloaded or turned off during this call. Try again.'
      throw new Error(this.#fault ?? reloaded, { cause: error })
    }
  }

  onEvent(event: Dsh.SessionEvent): void {
    const recorded = this.#record(event)
    if (recorded?.type === 'Call') this.expose(recorded.name)
    if (event.type === 'step/end' || event.type === 'turn/end') this.#step = undefined
    if (event.type === 'turn/start' || event.type === 'turn/end') {
      // A change of preset swaps an idle agent's tools without telling the registry's listeners.
      this.#chosenAt = -1
      this.#hider?.invalidate()
    }
    if (event.type === 'turn/start' || event.type === 'step/end') this.#beforeStep()
  }

  onClaimed(message: Dsh.Message): void {
    this.#hear(message)
    this.#beforeStep()
  }

  /** The assembly that the model should get in place of `source`, which was begun at the registry's `version`. */
  async onAssembly(source: Dsh.Assembly, context: Dsh.AssembleContext, version: number): Promise<Dsh.Assembly> {
    const model = modelOf(source, context)
    if (model.model !== undefined && modelId(model) !== this.#route.model) await this.#setModel(model)
    if (this.#habits && this.#hider) await this.#habits.prepare(this.agent.session)
    if (!this.#hider) return source
    this.#hider.observe(source, version)
    if (this.#surroundings.assemblies.isInspection(context)) return source
    this.#takeHabits()
    const step = new Step(this.#subject, this.#hider, source)
    // Another plugin may assemble a prompt while a step is under way.
    if (!this.#step?.isCommitted) this.#step = step
    return step.held
  }

  /** Takes in the messages that other plugins added after the assembly, then commits to the step's request. */
  onStep({ messages: claimed, step }: Dsh.PreStep, decision: Entered): Entered {
    if (this.#step?.isCommitted) throw new Error('DSH did not say that the last step had ended')
    for (const message of decision.messages) if (!claimed.includes(message)) this.#hear(message)
    // With no message the host ends the turn here, unless the model is waiting for results.
    const willSend = decision.messages.length > 0 || (step > 1 && claimed.length === 0)
    if (!this.#step || !willSend) return decision
    this.#inherit()
    return this.#step.commit(decision)
  }

  /** Says whether we want another try of the request that has just failed. */
  onFailure(isRetriedAnyway: boolean): boolean {
    return this.#step?.retry(isRetriedAnyway) ?? false
  }

  /** The answer to `request`, if it is this conversation's and had to be changed. */
  onRequest(request: Dsh.ModelRequest): AsyncIterable<unknown> | undefined {
    return this.#step?.resend(this.#surroundings.host, request)
  }

  /** Why the host must not run `call`, if it is the model's own and its request did not offer the tool. */
  async gate(call: Dsh.ToolCall): Promise<string | null> {
    const isModels = call.parent === undefined && this.#log.openCalls.get(call.callId) === call.name
    if (!isModels || !this.#hider) return null
    // A host that cannot assemble reports that itself, at its next step. The last catalog will do until then.
    await this.#hider.refresh()?.catch(() => {})
    return this.tools.native.gate(call.name, this.tools.define)
  }

  onResult(call: Dsh.ToolCall, { isError, content, value }: Dsh.ToolResult): void {
    if (isError || !this.#log.openCalls.has(call.rootCallId ?? call.callId)) return
    const startedJob = typeof value === 'object' && value !== null && 'jobId' in value
    const outcome = { tool: call.name, text: textOf(content), startedJob }
    this.tools.native.handleOutcome(outcome, () => JSON.stringify(value) ?? '', this.tools.define)
  }

  /** Lets the host run a loaded tool for the rest of this step. */
  expose(name: string): void {
    this.#hider?.expose(name)
  }

  /** An assembly that was begun before a fault still lists our tools, which are gone. */
  withoutOwnTools(assembly: Dsh.Assembly): Dsh.Assembly {
    const tools = assembly.tools?.filter(({ name }) => !this.#ownTools.wasRegistered(name))
    return tools ? { ...assembly, tools } : assembly
  }

  #hear(message: Dsh.Message): void {
    const event = messageEvent(message, this.agent.session)
    if (event) this.tools.native.handle(event)
  }

  #record(event: Dsh.SessionEvent): Addon.Event | undefined {
    const isForbidden = forbidsProxy(event)
    if (isForbidden !== undefined) this.#setRoute({ forbidsProxy: isForbidden })
    const recorded = this.#log.read(event)
    if (recorded) this.tools.native.handle(recorded)
    if (recorded?.type === 'Answer') this.#habits = undefined
    return recorded
  }

  #beforeStep(): void {
    this.#chooseHider()
    if (!this.#hider) return
    this.#surroundings.assemblies.goFirst()
    // A mask is set before the assembly, and cannot wait for storage.
    if (this.#habits && this.#hider instanceof Mask) {
      void this.#hider.refresh()
      this.#takeHabits()
    }
    this.#inherit()
    this.#hider.beforeStep()
  }

  /** A preset can put an agent in PTC mode, or take it out, at any time between steps. */
  #chooseHider(): void {
    const { registry, assemblies } = this.#surroundings
    const { agent } = this
    const isKnown = this.#chosenAt === registry.version
    const codeMode = isKnown ? this.#route.codeMode : registry.isCodeMode(agent, () => assemblies.peek(agent))
    this.#chosenAt = registry.version
    const isMasked = codeMode || !assemblies.carryTools
    if (this.#hider && codeMode === this.#route.codeMode && isMasked === this.#hider instanceof Mask) return

    this.#hider?.dispose()
    this.#hider = undefined
    this.#ownTools.unregister()
    this.#setRoute({ codeMode, runsOnlyDeclared: registry.takesBatches })
    if (this.tools.native.isExempt) return
    if (isMasked && !registry.canMask) throw new Error('this version of DSH has no way to hide a tool')
    this.#hider = new (isMasked ? Mask : Filter)(this.#subject)
  }

  async #setModel(model: Model): Promise<void> {
    this.#setRoute({ model: modelId(model), nativeAdditions: await addsToolsNatively(this.#surroundings.host, model) })
  }

  #setRoute(change: Partial<Addon.Route>): void {
    this.#route = { ...this.#route, ...change }
    this.tools.native.handle({ type: 'Route', route: this.#route })
  }

  #setPrompt(sections: Addon.Section[]): void {
    if (isSamePrompt(sections, this.#sections)) return
    this.#sections = sections
    this.tools.native.handle({ type: 'Prompt', sections })
  }

  #takeHabits(): void {
    const { native, define } = this.tools
    const tools = this.#habits?.choose(this.agent.session, (name) => native.deferredTokens(name, define))
    this.#habits = undefined
    if (tools) native.handle({ type: 'Habits', tools })
  }

  #inherit(): void {
    const parent = this.#surroundings.parentOf(this.agent)
    if (parent && parent.#isOn) this.tools.native.inherit(parent.tools.native)
  }
}
