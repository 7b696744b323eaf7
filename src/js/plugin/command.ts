import { loadAddon } from '../core/addon.ts'
import type { Agent, Command } from './host/types.ts'
import { COMMAND_NAME } from './names.ts'
import type { Runtime } from './runtime.ts'

export function createCommand(runtime: Runtime): Command {
  return {
    name: COMMAND_NAME,
    description: 'Show which tools are hidden and what that has saved, or search and load them',
    input: { hint: '[help | why | search <words> | load <name> | forget]' },
    async handler({ agent, rawInput }) {
      try {
        return { kind: 'success', text: await answer(runtime, agent, rawInput) }
      } catch (error) {
        return { kind: 'error', text: (error as Error).message }
      }
    },
  }
}

/** An agent answers for itself. What outlasts one, its workspace's habits and the plugin's warnings, is added here. */
async function answer(runtime: Runtime, agent: Agent, input: string): Promise<string> {
  const own = await runtime.expect(agent).ask((tools) => tools.command(input))
  const { habits, reporter } = runtime
  const { cwd } = agent.session.header
  switch (loadAddon().commandTopic(input)) {
    case 'forget':
      return habits && cwd ? habits.forget(cwd) : own
    case 'status': {
      const learned = habits && cwd ? [(await habits.learned(cwd)).text] : []
      return [own, ...learned, ...reporter.warnings.map((warning) => `Warning: ${warning}`)].join('\n')
    }
    default:
      return own
  }
}
