import type { AssembleContext, Assembly, Host } from './types.ts'

export interface Model {
  provider?: string
  model?: string
}

export function modelId({ provider, model }: Model): string {
  return `${provider}/${model}`
}

/** The model that an assembly is for, if it says. */
export function modelOf(assembly: Assembly, context: AssembleContext): (Model & { id: string }) | undefined {
  const { provider, model } = context.modelSelection ?? assembly.variables
  return model === undefined ? undefined : { provider, model, id: modelId({ provider, model }) }
}

/** Whether the route adds tools in the history. If the host cannot say, its own request will report why. */
export async function addsToolsNatively(host: Host, { provider = '', model = '' }: Model): Promise<boolean> {
  const info = await host
    .get('llm')
    ?.resolveModelInfo?.(provider, model)
    .catch(() => undefined)
  return info?.toolUpdate !== undefined
}
