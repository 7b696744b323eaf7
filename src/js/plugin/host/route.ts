import type { AssembleContext, Assembly, Host, SessionEvent } from './types.ts'

export interface Model {
  provider?: string
  model?: string
}

export function modelId({ provider, model }: Model): string {
  return `${provider}/${model}`
}

/** The model that an assembly is for, as far as it says. */
export function modelOf(assembly: Assembly, context: AssembleContext): Model {
  return context.modelSelection ?? assembly.variables
}

/** Whether `event` turns on the permission Auto review, which refuses a call by proxy. `undefined` if it does not say. */
export function forbidsProxy({ type, data }: SessionEvent): boolean | undefined {
  return type === 'permission/preset' ? (data as { preset?: string }).preset === 'auto' : undefined
}

/** Whether the route adds tools in the history. If the host cannot say, its own request will report why. */
export async function addsToolsNatively(host: Host, { provider = '', model = '' }: Model): Promise<boolean> {
  const info = await host
    .get('llm')
    ?.resolveModelInfo?.(provider, model)
    .catch(() => undefined)
  return info?.toolUpdate !== undefined
}
