/** A tool as DSH, MCP, Anthropic and OpenAI's Responses API write it. */
export interface ToolDefinition {
  readonly name: string
  readonly description?: string | undefined
  /** Its JSON Schema, under whichever of these three names. */
  readonly parameters?: unknown
  readonly inputSchema?: unknown
  readonly input_schema?: unknown
  /** Extra search words, which count about as much as the name. */
  readonly keywords?: readonly string[] | undefined
}

/** A tool in any of the usual shapes. OpenAI's chat completions nest it under `function`. */
export type AnyTool = ToolDefinition | { readonly function: ToolDefinition }

/** A stranger's list may hold anything, `null` too. */
function flat(tool: AnyTool): ToolDefinition {
  return (tool as { function?: ToolDefinition } | null)?.function ?? (tool as ToolDefinition)
}

export function nameOf(tool: AnyTool): string {
  return flat(tool)?.name
}

/** The tool with its schema under `parameters`. */
export function plainTool(tool: AnyTool): ToolDefinition {
  const own = flat(tool)
  const parameters = own?.inputSchema ?? own?.input_schema
  return parameters ? { name: own.name, description: own.description, keywords: own.keywords, parameters } : own
}
