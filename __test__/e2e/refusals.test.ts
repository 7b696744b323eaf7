/** Endpoints that answer 400, through the real host's adapters. */

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { byName, EVERY_HOST, LATEST, OLDEST, on, textOf } from './setup.ts'

const [BAD, GOOD, OTHER] = ['add', 'show', 'sort'].map((name) => `mcp__cards__${name}`)
const tools = [BAD, GOOD, OTHER].map((name) => ({ name, description: 'Cards' }))
const refusedIn = ({ requests }) => requests.filter((request) => request.reply.status === 400).length

on(EVERY_HOST, ({ run, setup }) => {
  const resume = (first, options) => run({ tools, home: first.home, resume: first.session, ...options })

  test('an endpoint that reserves tool_search costs one request, and search works under another name', async () => {
    const refuse = (request) =>
      request.tools.includes('tool_search') ? 'The function name tool_search is reserved' : undefined
    const first = await run({ tools, refuse, script: [[['find_tools', { tool_names: [GOOD] }]], [[GOOD]]] })
    assert.deepEqual([refusedIn(first), first.mcpCalls.length], [1, 1])
    if (setup !== OLDEST) assert.equal(refusedIn(await resume(first, { refuse })), 0)
  })

  test('a schema that the endpoint refuses costs one request, and the model is told', async () => {
    const refuse = (request) => (request.tools.includes(BAD) ? `Invalid schema for function '${BAD}'` : undefined)
    const first = await run({ tools, refuse, script: [[byName(BAD, GOOD)], [[GOOD]]] })
    assert.deepEqual([refusedIn(first), first.mcpCalls.length], [1, 1])
    assert.match(textOf(first.main[2]), /mcp__cards__add was removed from your tool list/)
    if (setup !== OLDEST) assert.equal(refusedIn(await resume(first, { refuse })), 0)
  })
})

on([LATEST], ({ run }) => {
  test('after one unrelated 400 on a route with native additions, later loads are native again', async () => {
    const script = [
      [byName(GOOD)],
      { status: 400, message: 'Content Exists Risk' },
      [[GOOD]],
      [byName(OTHER)],
      [[OTHER]],
    ]
    const { main, mcpCalls } = await run({ tools, script })
    assert.deepEqual([main.at(-1).additions, mcpCalls.length], [[OTHER], 2])
  })
})
