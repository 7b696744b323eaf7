import type { Settings } from '../core/index.ts'

/** The engine's settings, and those that need DSH. */
export interface Config extends Settings {
  autoTune?: boolean
  autoTuneTopN?: number
  autoTuneWindowDays?: number
  deferInPtc?: boolean
}

const DESCRIPTIONS: Record<keyof Config, string> = {
  defer: 'Names or Defer(pattern) to keep out of the request. Default: everything',
  noDefer: 'Names or NoDefer(pattern) that stay in the request. Default: the core tools',
  deferToolLoading: 'false turns the plugin off',
  keep: 'Tools, patterns or MCP servers that stay visible as well as the rest',
  autoTune: 'Start a conversation with the tools that its workspace usually calls',
  autoTuneTopN: 'At most how many tools autoTune adds',
  autoTuneWindowDays: 'How many days back autoTune looks',
  keywords: 'Extra search words by tool name pattern',
  hint: 'What the model is told of hidden tools: topics, names or none',
  deferAbove: 'Defer only when the deferrable schemas exceed about this many tokens',
  loading: 'How a loaded tool reaches the model: auto, list or proxy',
  deferInPtc: 'Also shrink the SDK of an agent in PTC mode',
}

type Validate = (value: unknown) => { value?: unknown; issues?: unknown }
type StandardSchema = { '~standard': { validate: Validate } }

// An optional peer, which a linked checkout on DSH 0.1 may not be able to import.
const schemastery = await import('@deepseek-ai/schemastery').catch(() => undefined)

/** Describes the settings to the host. It accepts any value and fills in nothing: the addon checks them at load. */
export const Config: object | undefined = schemastery?.default.object(
  Object.fromEntries(
    Object.entries(DESCRIPTIONS).map(([key, text]) => [key, schemastery.default.any().volatile().description(text)]),
  ),
)

/** The settings as they stand now. The host hands over each one as a reference, which it updates on a live edit. */
export function readSettings(config: unknown): Config | undefined {
  if (typeof config !== 'object' || config === null || Array.isArray(config)) return config as Config
  const current = (value: { get?: unknown } | null): unknown => (typeof value?.get === 'function' ? value.get() : value)
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, current(value)]))
}

// The schema would refuse a config that is no map, which stops DSH 0.1.
if (Config) {
  const standard = (Config as StandardSchema)['~standard']
  const validate: Validate = (value) => {
    const outcome = standard.validate(value)
    return outcome.issues ? { value } : outcome
  }
  Object.defineProperty(Config, '~standard', { value: { ...standard, validate } })
}
