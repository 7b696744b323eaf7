/** Whatever goes wrong in the plugin, the host goes on with every tool. */

import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { loadAddon } from '../../lib/core/addon.js'
import { ROOT } from '../../scripts/lib/project.ts'
import { scratchFolder } from '../harness/index.ts'
import { byName, byQuery, fixtureTool, forEachAdapter, Loop } from './setup.ts'

const TOOLS = ['bash', fixtureTool('mail_send', 'Send an email')]

function stderrLines(t) {
  const { mock } = t.mock.method(console, 'error', () => {})
  return () => mock.calls.map((call) => call.arguments.join(' '))
}

/** A host with a copy of the package that has only `parts`. */
async function startWith(...parts) {
  const copy = scratchFolder()
  for (const part of parts) fs.cpSync(path.join(ROOT, part), path.join(copy, part), { recursive: true })
  const loop = await Loop.start(TOOLS)
  await loop.load(undefined, pathToFileURL(path.join(copy, 'lib/plugin/index.js')))
  const { agent } = await loop.createAgent()
  return (steps) => loop.turn(agent, steps)
}

test('without its binary the plugin changes nothing, and one line says why and what to do', async (t) => {
  const lines = stderrLines(t)
  const [request, after] = await (await startWith('package.json', 'lib'))([[['mail_send']]])
  assert.deepEqual([request.tools, after.results[0].isError], [['bash', 'mail_send'], false])
  assert.equal(lines().length, 1)
  assert.match(lines()[0], /^lazy-tools: off, so every tool stays visible: .*lacks its .*Install the package again.*$/)
})

test('without its lexicon the plugin says so once, and searches by plain keywords', async (t) => {
  const lines = stderrLines(t)
  const requests = await (await startWith('package.json', 'lib', 'npm'))([[byQuery('email')], [byQuery('send')]])
  assert.ok(requests[1].tools.includes('mail_send'))
  assert.equal(lines().length, 1)
  assert.match(lines()[0], /lexicon.*plain keywords/)
})

forEachAdapter((start) => {
  for (const method of ['setCatalog', 'plan', 'commit', 'handle', 'gate', 'search', 'handleOutcome']) {
    test(`when the addon throws in ${method}, every tool is visible and callable`, async (t) => {
      const lines = stderrLines(t)
      const { turn } = await start(TOOLS)
      t.mock.method(loadAddon().Agent.prototype, method, () => {
        throw new Error('out of\norder')
      })
      const requests = await turn([[byName('bash')], [['mail_send']]])
      assert.deepEqual(requests[1].tools, ['bash', 'mail_send'])
      assert.equal(requests[2].results[0].text, 'ran mail_send {}')
      assert.equal(lines().length, 1)
      assert.match(lines()[0], /^lazy-tools: off for one conversation, where every tool stays visible: out of order\.$/)
    })
  }
})
