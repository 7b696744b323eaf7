/** Conversations that released versions logged must open whole in every later one. Never record a fixture again. */

import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { scratchFolder, workspaceOf } from '../harness/index.ts'
import { NEWER_HOSTS, on, OURS } from './setup.ts'

const LOADED = ['first_named', 'by_search', 'by_denial', 'by_note'].map((name) => `mcp__fx__${name}`)
const tools = [...LOADED, 'mcp__fx__never_used'].map((name) => ({ name, description: 'Fixture' }))

/** The options that resume a fixture, which DSH 0.2.1-rc.2 wrote with `loading: proxy`. */
function resuming(fixture) {
  const [home, root] = [scratchFolder(), scratchFolder()]
  const workspace = workspaceOf(home)
  const folder = path.join(root, `-${workspace.replaceAll('/', '-')}--`, 'recorded')
  const log = fs.readFileSync(new URL(`../fixtures/${fixture}`, import.meta.url), 'utf8')
  fs.mkdirSync(folder, { recursive: true })
  fs.writeFileSync(path.join(folder, 'session.v4.jsonl'), log.replaceAll('<workspace>', workspace))
  return {
    tools,
    home,
    resume: 'recorded',
    patch: [{ id: 'session-persistence-jsonl', config: { root, compression: 'none' } }],
  }
}

on(NEWER_HOSTS, ({ run, inOrder }) => {
  test('a format 1 log gives back each kind of load, in order', async () => {
    const { main } = await run({ ...resuming('format-1.jsonl'), config: { defer: '*' }, model: 'deepseek-v4-pro' })
    assert.deepEqual(inOrder(main[0].tools), inOrder([...OURS, ...LOADED]))
  })
})
