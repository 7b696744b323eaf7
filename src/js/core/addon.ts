import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import type * as Addon from '#addon'
import { currentPlatform, prebuiltPlatforms } from './platform.ts'

const BUILD = 'run `npm ci --ignore-scripts && npm run build` in a clone of its repository (needs Rust)'
const REPAIR = `Install the package again, or ${BUILD}.`

let addon: typeof Addon | undefined

/**
 * The absolute path of one of the package's own files.
 * @throws If a bundler has moved this code away from them.
 */
export function packageFile(file: string): string {
  if (!/\/core\/addon\.js\b/.test(import.meta.url)) {
    throw new Error(
      'dsh-lazy-tools cannot be bundled, because it loads a native addon and a lexicon from its own folder. ' +
        "Mark the package as external in your bundler's settings.",
    )
  }
  return fileURLToPath(new URL(`../../${file}`, import.meta.url))
}

/**
 * The native addon for this platform, loaded on first use.
 * @throws An `Error` of one line, which says why it cannot be loaded and what to do.
 */
export function loadAddon(): typeof Addon {
  return (addon ??= requireAddon())
}

function requireAddon(): typeof Addon {
  const require = createRequire(packageFile('package.json'))
  const { name, version }: { name: string; version: string } = require('./package.json')
  const platform = currentPlatform()
  const binary = `npm/${platform}/lazy-tools.node`

  let loaded: typeof Addon
  try {
    loaded = require(`./${binary}`)
  } catch (cause) {
    throw new Error(`${name} ${explain(cause as NodeJS.ErrnoException, platform, binary)}`, { cause })
  }
  if (loaded.version() !== version) {
    throw new Error(`${name} is version ${version}, but its ${binary} was built from ${loaded.version()}. ${REPAIR}`)
  }
  return loaded
}

function explain(error: NodeJS.ErrnoException, platform: string, binary: string): string {
  if (error.code !== 'MODULE_NOT_FOUND') {
    return `cannot load its ${binary} (${error.message.replaceAll(/\s+/g, ' ')}). ${REPAIR}`
  }
  const prebuilt = prebuiltPlatforms(packageFile('npm'))
  if (prebuilt.length === 0 || prebuilt.includes(platform)) return `lacks its ${binary}. ${REPAIR}`
  return `has no prebuilt binary for ${platform}, only for ${prebuilt.join(', ')}. To build one, ${BUILD}, then install that folder.`
}
