import type { AgentTools } from '../../core/index.ts'
import { areContextsSuppressed } from './assemblies.ts'
import type { Assembly, Section, ToolSchema } from './types.ts'

/**
 * The host's assembly as the model should get it, with `listed` for its tools.
 *
 * A changed context is appended to the history, so notes and moved guidance go there and the cached prefix stays.
 */
export function rewrite(source: Assembly, listed: ToolSchema[] | undefined, tools: AgentTools<ToolSchema>): Assembly {
  const { fates, notes } = tools.prompt([...source.sections, ...source.contexts].map((part) => part.name))
  const contexts = source.contexts.filter((_, at) => fates[source.sections.length + at] !== 'hide')
  const moved: Section[] = []
  const sections = source.sections.map((section, at) => {
    if (fates[at] === 'keep') return section
    if (fates[at] === 'move') moved.push({ ...section, name: `lazy-tools:guidance:${section.name}` })
    // Blank, not absent: later hosts read an absent section as unchanged.
    return { ...section, text: '' }
  })
  const tail = areContextsSuppressed(source) ? sections : contexts
  tail.push(...notes, ...moved)
  return { ...source, sections, contexts, ...(listed && { tools: listed.map((tool) => callable(tool, tools)) }) }
}

/** A provider holds back a tool that is marked `deferLoading`, even one that we have loaded. */
function callable(tool: ToolSchema, tools: AgentTools<ToolSchema>): ToolSchema {
  if (!tool.deferLoading || !tools.native.isLoaded(tool.name)) return tool
  const { deferLoading: _, ...rest } = tool
  return rest
}

/**
 * Changes an assembly that the host already holds. It compacts, and adds a skill that the user invoked, after
 * assembling but before sending, and offers no hook for the tools then.
 */
export function amend(held: Assembly, wanted: Assembly): void {
  for (const key of ['sections', 'contexts', 'tools'] as const) {
    const parts: unknown[] | undefined = held[key]
    if (!parts || parts === wanted[key]) continue
    // In place where possible, since the host may hold a shallow copy.
    if (Object.isFrozen(parts)) {
      Reflect.set(held, key, wanted[key])
    } else {
      parts.length = 0
      for (const part of wanted[key] ?? []) parts.push(part)
    }
  }
}
