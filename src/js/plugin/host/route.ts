import type { Agent, AssembleContext, Assembly, Host } from './types.ts'

export interface Model {
  provider?: string
  model?: string
}

/** The model that an assembly is for. */
export function modelOf(assembly: Assembly, context: AssembleContext): Model {
  const { provider, model } = context.modelSelection ?? assembly.variables
  return { provider, model }
}

/** Whether the route adds tools in the history. If the host cannot say, its own request will report why. */
export async function addsToolsNatively(host: Host, { provider = '', model = '' }: Model): Promise<boolean> {
  const info = await host
    .get('llm')
    ?.resolveModelInfo?.(provider, model)
    .catch(() => undefined)
  return info?.toolUpdate !== undefined
}

/** Whether the next step is in plan mode: by its assembly if there is one yet, or else by the service. */
export function isPlanning(host: Host, agent: Agent, assembly?: Assembly): boolean {
  if (assembly) return assembly.sections.some(({ name, text }) => name === 'plan:policy' && text !== '')
  const state = host.get('planMode')?.get?.(agent)
  return state?.pending ?? state?.active ?? false
}
