import fs from 'node:fs'
import path from 'node:path'
import { cached } from './cache.ts'
import { output, toolEnv } from './process.ts'
import { scratchFolder } from './scratch.ts'

const PYTHON = process.platform === 'win32' ? 'python' : 'python3'

/** Followed by a folder and the packages to put in it. */
export const PIP_INSTALL = [PYTHON, '-m', 'pip', 'install', '--no-deps', '--only-binary=:all:', '--target']

/** A cached folder that holds exactly these pinned PyPI packages, for `PYTHONPATH`. */
export function pythonPackages(...pins: string[]): Promise<string> {
  const key = `python/${pins.join('+').replaceAll('==', '-')}`
  return cached(key, `Installing ${pins.join(', ')} from PyPI`, (folder) => output([...PIP_INSTALL, folder, ...pins]))
}

/** Runs a script that reads the JSON file named by its argument and prints JSON. */
export async function runPython<T>(script: string, pins: string[], input: unknown): Promise<T> {
  const env = toolEnv({ PYTHONPATH: await pythonPackages(...pins) })
  const file = path.join(scratchFolder(), 'input.json')
  fs.writeFileSync(file, JSON.stringify(input))
  return JSON.parse(await output([PYTHON, script, file], { env }))
}
