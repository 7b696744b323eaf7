/** What the browser may ask the plugin in the host. Both sides import this file, so it holds nothing of Node's. */

import type * as Addon from '#addon'

/** Where the calls go. */
export const CHANNEL = '/lazy-tools'

/** What one workspace's conversations have taught `autoTune`. */
export interface Learned {
  workspace: string
  conversations: number
  /** The tools that a new conversation there starts with. */
  tools: { name: string; calls: number }[]
}

/** The sums of `Savings` over all conversations. */
export type Saved = Pick<Addon.Savings, 'requests' | 'netTokens' | 'tokensWithout'>

export interface Overview {
  /** Why the plugin has turned itself off, if it has. */
  fault?: string
  /** What else the plugin has reported, such as a conversation that it had to leave alone. */
  warnings: string[]
  /** Whether the settings leave the default preset alone. */
  isExempt: boolean
  /** Absent if the addon cannot be used. */
  inventory?: Addon.InventorySummary
  saved?: Saved
  /** Absent when `autoTune` is off. */
  learned?: Learned[]
}

/** One conversation, for the indicator. */
export type ConversationState = { fault: string } | { hidden: number; loaded: number; tokensPerRequest: number }

export interface Methods {
  overview(input: object): Promise<Overview>
  /** The first tools of one server that hold `filter`, or of DSH itself when no server is named. */
  tools(input: { server?: string; filter: string; limit: number }): Promise<Addon.ToolRows>
  /** What `keep` must become for a switch to stand as asked. It saves nothing. */
  keep(input: Addon.KeepSwitch): Promise<string[]>
  /** What a search would load, and why. It loads nothing. */
  trial(input: { query: string }): Promise<Addon.TrialHit[]>
  forget(input: { workspace: string }): Promise<null>
  /** `null` if the plugin has nothing to do in that conversation. */
  conversation(input: { sessionId: string }): Promise<ConversationState | null>
}

export type Method = keyof Methods
export type Input<Name extends Method> = Parameters<Methods[Name]>[0]
export type Output<Name extends Method> = Awaited<ReturnType<Methods[Name]>>

/** An answer, in the form of the host's own remote calls. */
export type Result<Value> =
  | { ok: true; value: Value }
  | { ok: false; error: { code: 'internal'; message: string; details: object } }
