import { createRequire } from 'node:module'

/** Importing `node:fs` would load streams and promises too, at several times the cost. */
const fs = (): typeof import('node:fs') => createRequire(import.meta.url)('node:fs')

/** The platforms that a release has a binary for: each folder of `npm` that holds a `package.json`. */
export function prebuiltPlatforms(npm: string): string[] {
  const folders = fs().existsSync(npm) ? fs().readdirSync(npm) : []
  return folders.filter((folder) => fs().existsSync(`${npm}/${folder}/package.json`))
}

/** The folder under `npm/` for this process. */
export function currentPlatform(): string {
  const platform = `${process.platform}-${process.arch}`
  return process.platform === 'linux' ? `${platform}-${linuxLibc()}` : platform
}

/** Asks which C library is mapped into this process, which is far quicker than `process.report`. */
function linuxLibc(): 'gnu' | 'musl' {
  try {
    return /\/ld-musl-|-musl\/libc\.so/.test(fs().readFileSync('/proc/self/maps', 'latin1')) ? 'musl' : 'gnu'
  } catch {
    return 'gnu'
  }
}
