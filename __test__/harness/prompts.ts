import path from 'node:path'
import { runPython } from '../../scripts/lib/python.ts'
import type { WireBody } from './request.ts'

export const RECIPE = 'deepseek-recipe==0.2.0'

/** The text that the model reads for each of DSH 0.2's requests, as DeepSeek's own renderer writes it. */
export function renderPrompts(bodies: WireBody[]): Promise<string[]> {
  return runPython(path.join(import.meta.dirname, 'render_prompts.py'), [RECIPE], bodies)
}
