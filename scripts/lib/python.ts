import { cached } from './cache.ts'
import { output } from './process.ts'

export const PYTHON = process.platform === 'win32' ? 'python' : 'python3'

/** A cached folder that holds exactly these pinned PyPI packages, for `PYTHONPATH`. */
export function pythonPackages(...pins: string[]): Promise<string> {
  const key = `python/${pins.join('+').replaceAll('==', '-')}`
  return cached(key, `Installing ${pins.join(', ')} from PyPI`, (folder) =>
    output([PYTHON, '-m', 'pip', 'install', '--no-deps', '--only-binary=:all:', '--target', folder, ...pins]),
  )
}
