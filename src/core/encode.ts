import { fileURLToPath } from 'node:url'

/** The file of related words that ships with the package. */
export const LEXICON_PATH: string = fileURLToPath(new URL('../../data/lexicon.bin', import.meta.url))

/** A tool, as far as search reads it. */
export interface ToolDefinition {
  readonly name: string
  readonly description?: string | undefined
  /** Its JSON Schema. */
  readonly parameters?: unknown
  /** Extra search words, which count about as much as the name. */
  readonly keywords?: readonly string[] | undefined
}

/** The most characters sent of each field; `MAX_FIELD_CHARS` in `src/search/tool.rs`. */
const MAX_FIELD_CHARS = 2048

/** The most subschemas read of one tool. It also ends the walk of a cyclic object. */
const MAX_SCHEMAS = 256

/**
 * Writes a bounded part of each tool as the one string that `decode_tools` reads: name, description, keywords and
 * parameter text, each ended by NUL. Whatever is not text counts as empty, so no definition makes it throw.
 */
export function encodeTools(tools: readonly ToolDefinition[]): string {
  let encoded = ''
  for (const tool of tools) {
    encoded += field(tool?.name) + field(tool?.description) + field(words(tool?.keywords))
    encoded += field(parameterText(tool?.parameters))
  }
  return encoded
}

function field(text: unknown): string {
  return `${clip(text).replaceAll('\0', ' ')}\0`
}

function clip(text: unknown): string {
  return typeof text === 'string' ? text.slice(0, MAX_FIELD_CHARS) : ''
}

/** The strings of a list, or one string in its place. */
function words(list: unknown): string {
  if (!Array.isArray(list)) return clip(list)
  let text = ''
  for (let at = 0; at < Math.min(list.length, MAX_SCHEMAS) && text.length < MAX_FIELD_CHARS; at++) {
    text += `${clip(list[at])} `
  }
  return text
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}

/** Property names, descriptions and allowed values, outermost first. A `$ref` is not followed; its `$defs` are read. */
function parameterText(root: unknown): string {
  const schemas = isObject(root) ? [root] : []
  let text = ''
  const addEach = (group: unknown, withNames: boolean): void => {
    if (!isObject(group)) return
    for (const name of Object.keys(group)) {
      if (schemas.length >= MAX_SCHEMAS) return
      if (withNames) text += `${clip(name)}\n`
      const schema = group[name]
      schemas.push(isObject(schema) ? schema : {})
    }
  }
  for (const schema of schemas) {
    if (text.length >= MAX_FIELD_CHARS) break
    if (schema.description) text += `${clip(schema.description)}\n`
    if (schema.enum) text += `${words(schema.enum)}\n`
    addEach(schema.properties, true)
    addEach(schema.anyOf ?? schema.oneOf ?? schema.allOf, false)
    addEach(schema.$defs ?? schema.definitions, false)
    if (isObject(schema.items) && schemas.length < MAX_SCHEMAS) schemas.push(schema.items)
  }
  return text
}
