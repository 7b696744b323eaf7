import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { PREBUILT_PLATFORMS } from '../../src/js/core/platform.ts'
import { binaryPath } from '../lib/build.ts'
import { run } from '../lib/process.ts'
import { ROOT } from '../lib/project.ts'
import { crossEnv, PREBUILT_STD } from './toolchain.ts'

type Platform = (typeof PREBUILT_PLATFORMS)[number]

interface Target {
  triple: string
  library: string
  /** The oldest glibc that can load the binary. */
  glibc?: string
  rustflags?: string[]
}

/** A macOS library is otherwise named after the folder that it was built in. */
const INSTALL_NAME = '-Clink-arg=-Wl,-install_name,@rpath/lazy-tools.node'

const TARGETS: Record<Platform, Target> = {
  'linux-x64-gnu': { triple: 'x86_64-unknown-linux-gnu', library: 'liblazy_tools.so', glibc: '2.17' },
  'linux-arm64-gnu': { triple: 'aarch64-unknown-linux-gnu', library: 'liblazy_tools.so', glibc: '2.17' },
  'linux-x64-musl': {
    triple: 'x86_64-unknown-linux-musl',
    library: 'liblazy_tools.so',
    rustflags: ['-Ctarget-feature=-crt-static'],
  },
  'darwin-arm64': { triple: 'aarch64-apple-darwin', library: 'liblazy_tools.dylib', rustflags: [INSTALL_NAME] },
  'darwin-x64': { triple: 'x86_64-apple-darwin', library: 'liblazy_tools.dylib', rustflags: [INSTALL_NAME] },
  'win32-x64': { triple: 'x86_64-pc-windows-gnu', library: 'lazy_tools.dll' },
}

const TARGET_DIR = path.join(ROOT, 'target/cross')

/** Panic messages would otherwise carry the builder's folders. */
const REMAP = [`--remap-path-prefix=${os.homedir()}=~`, `--remap-path-prefix=${ROOT}=.`]

/** Builds one platform's binary into `npm/<platform>/`. */
export async function crossBuild(platform: Platform): Promise<void> {
  const { triple, library, glibc, rustflags = [] } = TARGETS[platform]
  const env: NodeJS.ProcessEnv = {
    ...(await crossEnv()),
    CARGO_TARGET_DIR: TARGET_DIR,
    CARGO_ENCODED_RUSTFLAGS: [...REMAP, ...rustflags].join('\x1f'),
    MACOSX_DEPLOYMENT_TARGET: '11.0',
    LIBNODE_PATH: emptyLibnode(),
  }
  // Cargo skips link-time optimisation when it builds the `rlib` as well.
  const command = ['cargo-zigbuild', 'rustc', '--release', '--locked', '--lib', '--crate-type', 'cdylib']
  command.push('--target', glibc ? `${triple}.${glibc}` : triple)
  if (!PREBUILT_STD.includes(triple)) {
    command.push('-Zbuild-std=std,panic_unwind')
    env.RUSTC_BOOTSTRAP = '1'
  }
  await run(command, { env })

  const binary = binaryPath(ROOT, platform)
  fs.rmSync(binary, { force: true })
  fs.cpSync(path.join(TARGET_DIR, triple, 'release', library), binary)
}

/** napi insists on linking a `libnode` for Windows, though it takes no symbol from it. */
function emptyLibnode(): string {
  const folder = path.join(TARGET_DIR, 'libnode')
  fs.mkdirSync(folder, { recursive: true })
  fs.writeFileSync(path.join(folder, 'libnode.dll'), '')
  for (const archive of ['libnode.a', 'libnode.dll.a']) fs.writeFileSync(path.join(folder, archive), '!<arch>\n')
  return folder
}
