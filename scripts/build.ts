import { execFileSync } from 'node:child_process'
import fs from 'node:fs'

execFileSync('napi', ['build', '--release', '--no-js', '--output-dir', 'target/napi'], { stdio: 'inherit' })
fs.mkdirSync('npm/linux-x64-gnu', { recursive: true })
fs.renameSync('target/napi/lazy-tools.node', 'npm/linux-x64-gnu/lazy-tools.node')
fs.renameSync('target/napi/index.d.ts', 'index.d.ts')
execFileSync('tsc', { stdio: 'inherit' })
