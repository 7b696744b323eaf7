import { createRequire } from 'node:module'

/** The platforms that a release has a binary for, as named under `npm/`. */
export const PREBUILT_PLATFORMS = [
  'linux-x64-gnu',
  'linux-arm64-gnu',
  'linux-x64-musl',
  'darwin-arm64',
  'darwin-x64',
  'win32-x64',
] as const

/** The folder under `npm/` for this process. */
export function currentPlatform(): string {
  const platform = `${process.platform}-${process.arch}`
  return process.platform === 'linux' ? `${platform}-${linuxLibc()}` : platform
}

/** Asks which C library is mapped into this process, which is far quicker than `process.report`. */
function linuxLibc(): 'gnu' | 'musl' {
  // Importing `node:fs` would load streams and promises too, at several times the cost.
  const fs: typeof import('node:fs') = createRequire(import.meta.url)('node:fs')
  try {
    return /\/ld-musl-|-musl\/libc\.so/.test(fs.readFileSync('/proc/self/maps', 'latin1')) ? 'musl' : 'gnu'
  } catch {
    return 'gnu'
  }
}
