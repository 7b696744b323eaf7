import { createRequire } from 'node:module'
import type * as Addon from '../../index.d.ts'

/** Loads the native addon for this platform. */
export function loadAddon(): typeof Addon {
  return createRequire(import.meta.url)('../../npm/linux-x64-gnu/lazy-tools.node')
}
