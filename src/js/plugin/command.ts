import type { Command } from './host/types.ts'
import { COMMAND_NAME } from './names.ts'
import type { Runtime } from './runtime.ts'

export function createCommand(runtime: Runtime): Command {
  return {
    name: COMMAND_NAME,
    description: 'Show which tools are hidden and what that has saved, or search and load them',
    input: { hint: '[help | why | search <words> | load <name>]' },
    async handler({ agent, rawInput }) {
      try {
        return { kind: 'success', text: await runtime.expect(agent).ask((tools) => tools.command(rawInput)) }
      } catch (error) {
        return { kind: 'error', text: (error as Error).message }
      }
    },
  }
}
