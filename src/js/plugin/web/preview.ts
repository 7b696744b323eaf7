import type * as Addon from '#addon'
import { loadAddon } from '../../core/addon.ts'
import { AgentHandle } from '../../core/internal/agent-handle.ts'
import type { EngineHandle } from '../../core/internal/engine-handle.ts'
import { definitionOf } from '../../core/json.ts'
import { sectionsOf } from '../host/prompt.ts'
import { Registry } from '../host/registry.ts'
import type { Agent, Host, ToolSchema } from '../host/types.ts'
import type { WebHost } from './host.ts'

/** What a new conversation in the default preset would be given. */
export interface Preset {
  tools: readonly ToolSchema[]
  sections: Addon.Section[]
  codeMode: boolean
}

/** Reads the default preset without starting an agent. The host takes a preset's scope wherever it takes an agent's. */
export async function readPreset(host: Host & WebHost): Promise<Preset> {
  const lease = await host.get('agentPresets')?.acquireScope?.()
  try {
    const [scope, registry] = [lease?.key as Agent, new Registry(host)]
    const assembly = await host.systemPrompt.assemble({ scope })
    const codeMode = registry.isCodeMode(scope)
    return { tools: (!codeMode && assembly.tools) || registry.list(scope), sections: sectionsOf(assembly), codeMode }
  } finally {
    await lease?.[Symbol.asyncDispose]()
  }
}

export interface PreviewOptions {
  /** The plugin has turned itself off, whatever its settings say. */
  isOff: boolean
  /** The patterns that other plugins keep visible. */
  pinned: string[]
  /** How often each tool has been called. */
  calls: Record<string, number>
}

/** An agent that never runs, planned like a real one, so that the page shows what a conversation would get. */
export class Preview {
  readonly agent: AgentHandle<ToolSchema>
  readonly inventory: Addon.Inventory

  constructor(engine: EngineHandle, { tools, sections, codeMode }: Preset, { isOff, pinned, calls }: PreviewOptions) {
    const { native, define } = (this.agent = new AgentHandle(engine))
    const route = { nativeAdditions: true, codeMode, isMasked: codeMode, runsOnlyDeclared: false }
    native.handle({ type: 'Route', route })
    native.handle({ type: 'Prompt', sections })
    const ownTools = native.ownTools()
    this.agent.setTools([...tools, ...ownTools], { pinned })
    const planned = isOff ? undefined : native.plan(null, define).tools
    native.commit(null, define)

    const offered = planned && new Set(planned)
    const listed = tools.map((tool, at) => ({
      name: tool.name,
      definition: definitionOf(tool),
      isOffered: offered?.has(at) ?? true,
    }))
    const added = offered ? ownTools.map(definitionOf) : []
    this.inventory = new (loadAddon().Inventory)(engine.native, listed, added, calls)
  }
}
