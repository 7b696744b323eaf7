/** `autoTune`: carries what conversations call between the host, its logs, its storage and the addon. */

import { setTimeout as sleep } from 'node:timers/promises'
import type * as Addon from '#addon'
import { loadAddon } from '../../core/addon.ts'
import type { Effects } from '../effects.ts'
import type { Header } from '../host/types.ts'
import { ActivityReader, rootOf } from './activity.ts'
import type { Host, LoggedEvent, Persistence, Session } from './host.ts'
import { listConversations, type LoggedConversation, readActivities } from './logs.ts'
import { Storage } from './storage.ts'

/** A first request waits this long for what is stored or logged, twice at most. */
const WAIT_MS = 12
/** How long an exit waits for a scan to end and a record to be written. */
const MAX_SAVE_MS = 1000
/** How many of the latest workspaces a scan covers before any conversation asks for them. */
const WORKSPACES_AHEAD = 10

/** The habits of every workspace. A fault here costs what was learned, and reaches no caller. */
export class Habits {
  readonly #host: Host
  readonly #engine: Addon.Engine
  readonly #storage: Storage
  readonly #stop = new AbortController()
  readonly #workspaces = new Map<string, Addon.Habits>()
  readonly #scans = new Map<string, Promise<void>>()
  readonly #readers = new WeakMap<Session, ActivityReader>()
  /** What must still be written when a session's turn has ended, until its next turn. */
  readonly #saves = new WeakMap<Session, Promise<unknown>>()
  #logged: Promise<Map<string, LoggedConversation[]>> | undefined
  #isListing = false
  #warn: ((message: string) => void) | undefined

  /** Starts learning until `effects` are disposed, if `autoTune` is on. */
  static start(
    host: object,
    engine: Addon.Engine,
    effects: Effects,
    warn: (message: string) => void,
  ): Habits | undefined {
    if (!loadAddon().Habits.isEnabled(engine)) return undefined
    const habits = new Habits(host as Host, engine, warn)
    habits.#listen(effects)
    return habits
  }

  private constructor(host: Host, engine: Addon.Engine, warn: (message: string) => void) {
    this.#host = host
    this.#engine = engine
    this.#storage = new Storage(host)
    this.#warn = warn
  }

  #listen(effects: Effects): void {
    const host = this.#host
    effects.add(() => this.#stop.abort())
    effects.add(host.on('session/event', (session, event) => this.#guard(() => this.#onEvent(session, event))))
    // A headless run exits after this, and by the time that plugins are disposed the storage is gone.
    const flush = (session: Session): Promise<void> | undefined => {
      const save = this.#saves.get(session)
      return save && within(MAX_SAVE_MS, save)
    }
    effects.add(host.on('session/flush', flush))
    // A headless run's workspace is this folder, and its first request follows within moments.
    const preload = host.inject(['sessionPersistence'], () => void this.#guard(() => this.#refresh(process.cwd())))
    effects.add(() => void preload.dispose())
  }

  /** Gives a new conversation a moment to get what other processes stored, and what old logs show. */
  async prepare(session: Session): Promise<void> {
    const { cwd, origin } = session.header
    if (!cwd || origin === 'subagent') return
    const refreshed = this.#refresh(cwd)
    await within(WAIT_MS, refreshed)
    // The host's own work can use up the first wait. A listing that outlasts it is too long to wait for.
    if (!this.#isListing) await within(WAIT_MS, refreshed)
  }

  /** The tools that a new conversation starts with. `tokens` gives the size of a tool that its agent would hide. */
  choose(session: Session, tokens: (name: string) => number | null): string[] {
    const choose = (root?: Header): string[] | undefined =>
      root?.cwd ? this.#of(root.cwd).choose(root, tokens) : undefined
    return this.#guard(() => choose(this.#rootOf(session))) ?? []
  }

  /** The workspaces with a recent conversation, among those that this process has come across. */
  workspaces(): string[] {
    return [...this.#workspaces].filter(([, habits]) => habits.learned(Date.now()).conversations).map(([cwd]) => cwd)
  }

  /** What a workspace's recent conversations have called, and what was chosen from that. */
  async learned(workspace: string): Promise<Addon.Learned> {
    await within(MAX_SAVE_MS, this.#sync(workspace))
    return this.#of(workspace).learned(Date.now())
  }

  /** Forgets what a workspace has called, and says so. */
  async forget(workspace: string): Promise<string> {
    const text = this.#of(workspace).forget(Date.now())
    await within(MAX_SAVE_MS, this.#sync(workspace, { save: true }))
    return text
  }

  #onEvent(session: Session, event: LoggedEvent): void {
    if (!this.#readers.has(session)) this.#readers.set(session, new ActivityReader(session.header))
    const activity = this.#readers.get(session)!.read(event)
    if (event.type === 'turn/start') this.#saves.delete(session)
    const root = activity || event.type === 'turn/end' ? this.#rootOf(session) : undefined
    if (!root?.cwd) return
    if (activity) return this.#of(root.cwd).observe(root, activity)
    const save = this.#sync(root.cwd, { save: true })
    if (root === session.header) this.#saves.set(session, Promise.all([save, this.#scans.get(root.cwd)]))
  }

  #rootOf(session: Session): Header | undefined {
    return rootOf(session.header, (id) => this.#host.agents.get(id)?.session.header)
  }

  #of(workspace: string): Addon.Habits {
    if (!this.#workspaces.has(workspace)) {
      const [habits, stored] = [new (loadAddon().Habits)(this.#engine), this.#storage.lastSeen(workspace)]
      // A host that hides by mask cannot wait for a fresh read.
      if (stored !== undefined) habits.merge(stored, Date.now())
      this.#workspaces.set(workspace, habits)
    }
    return this.#workspaces.get(workspace)!
  }

  /** Merges what is stored for the workspace into what is known, and the other way round too if it is to `save`. */
  async #sync(workspace: string, { save = false } = {}): Promise<void> {
    const update = (stored: string | undefined): string | null => {
      const habits = this.#of(workspace)
      if (stored !== undefined) habits.merge(stored, Date.now())
      return save ? habits.record() : null
    }
    await this.#storage.update(workspace, update).catch(this.#report)
  }

  async #refresh(workspace: string): Promise<void> {
    await this.#sync(workspace)
    if (!this.#scans.has(workspace)) this.#scans.set(workspace, this.#scan(workspace).catch(this.#report))
    await this.#scans.get(workspace)
  }

  async #scan(workspace: string): Promise<void> {
    const [habits, persistence] = [this.#of(workspace), this.#host.get('sessionPersistence')]
    if (!persistence || !habits.isScanDue(Date.now())) return
    const isFirst = !this.#logged
    const logged = await (this.#logged ??= this.#list(persistence))
    const conversations = logged.get(workspace) ?? []
    for (const position of habits.unread(conversations, Date.now())) {
      const conversation = conversations[position]!
      const activities = await readActivities(persistence, conversation)
      this.#stop.signal.throwIfAborted()
      habits.learn(conversation, activities, Date.now())
    }
    habits.finishScan(Date.now())
    await this.#sync(workspace, { save: true })
    if (isFirst) void this.#scanAhead([...logged.keys()].slice(0, WORKSPACES_AHEAD))
  }

  /** One damaged log can make the host refuse the whole list. The next scan tries again. */
  async #list(persistence: Persistence): Promise<Map<string, LoggedConversation[]>> {
    this.#isListing = true
    const logged = await listConversations(persistence, this.#stop.signal).catch(this.#report)
    this.#isListing = false
    this.#stop.signal.throwIfAborted()
    return logged ?? new Map()
  }

  async #scanAhead(workspaces: string[]): Promise<void> {
    for (const workspace of workspaces) if (!this.#stop.signal.aborted) await this.#refresh(workspace)
  }

  #guard<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (fault) {
      return this.#report(fault)
    }
  }

  /** Only the first fault, and none that the host's shutdown caused. */
  readonly #report = (fault: unknown): undefined => {
    if (this.#stop.signal.aborted) return
    this.#warn?.(`autoTune may not remember this workspace's tools: ${fault instanceof Error ? fault.message : fault}`)
    this.#warn = undefined
  }
}

/** Waits for `work`, but no longer than `milliseconds`. */
async function within(milliseconds: number, work: Promise<unknown>): Promise<void> {
  const timer = new AbortController()
  await Promise.race([work, sleep(milliseconds, undefined, timer).catch(() => {})])
  timer.abort()
}
