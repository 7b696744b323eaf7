/** `./core` as a program with no DSH uses it. */

import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { AgentTools, Engine } from '../../lib/core/index.js'

const GOOD = { name: 'mail_send', description: 'Send an email' }

function agentWith(tools, settings, options) {
  const engine = new Engine(settings, options)
  const agent = new AgentTools(engine)
  agent.setTools([...tools, ...engine.tools])
  return agent
}

const offered = (agent) => agent.offer().map((tool) => tool.name)

test('the policy answers by name', () => {
  const engine = new Engine({ defer: 'mcp*', noDefer: ['mcp__git__*'] })
  assert.deepEqual(
    ['mcp__mail__send', 'MCP__GIT__log', 'bash'].map((name) => engine.defers(name)),
    [true, false, false],
  )
})

test('a load counts from the next offer', async () => {
  const agent = agentWith([GOOD])
  assert.deepEqual(offered(agent), ['tool_search', 'defer_execute_tool'])
  await agent.search({ queries: ['email'] })
  assert.match(agent.gate('mail_send'), /is deferred/)
  assert.equal(agent.offer().at(-1), GOOD)
  assert.equal(agent.gate('mail_send'), null)
})

test('a tool that JSON cannot hold, or that shares its name, spoils nothing and loads unchanged', async () => {
  const cyclic = { type: 'object', properties: {} }
  cyclic.properties.self = cyclic
  const deep = Array.from({ length: 10_000 }).reduce((items) => ({ type: 'array', items }), {})
  const bad = [{ name: 'cyclic', parameters: cyclic }, { name: 'deep', parameters: deep }, { name: 'twin' }]
  for (const loading of ['list', 'proxy']) {
    const agent = agentWith([GOOD, ...bad, { name: 'twin', description: 'The second' }], { loading })
    const { matches, remainingDeferred } = await agent.search({
      tool_names: ['cyclic', 'deep', 'twin'],
      query: 'email',
    })
    assert.deepEqual([matches.map((match) => match.status), remainingDeferred], [Array(4).fill('loaded'), 0])
    const listed = agent.offer().slice(2)
    assert.ok(loading === 'proxy' ? listed[0] === bad[0] : bad.every((tool, at) => listed[at] === tool))
  }
})

test('past 100,000 tools nothing is deferred and the user is told once, until the catalog shrinks', async () => {
  const warnings = []
  const engine = new Engine(null, { onWarning: (warning) => warnings.push(warning) })
  const agent = new AgentTools(engine)
  const tools = Array.from({ length: 100_001 }, (_, at) => ({ name: `tool_${at}` }))
  for (const _ of [1, 2]) agent.setTools([...tools, ...engine.tools])
  assert.deepEqual([agent.offer().length, agent.gate('tool_7')], [100_001, null])
  assert.deepEqual(warnings, [
    'a catalog may hold at most 100000 tools, and this one has 100001, so nothing is deferred.',
  ])
  agent.setTools([...tools.slice(1), ...engine.tools])
  assert.equal(agent.offer().length, 2)
})

test('a search that the catalog changes under answers from the new one', async () => {
  const agent = agentWith([{ name: 'old_mail', description: 'Send an email' }])
  const reply = agent.search({ queries: ['email'] })
  agent.setTools([GOOD])
  assert.deepEqual(
    (await reply).matches.map((match) => match.name),
    ['mail_send'],
  )
})

test('every export of the addon catches panics', () => {
  const source = fs.readFileSync(new URL('../../src/node/mod.rs', import.meta.url), 'utf8')
  const functions = [...source.matchAll(/^(.*)\n\s*pub fn (\w+)/gm)]
  assert.ok(functions.length > 0)
  assert.deepEqual(
    functions.filter(([, attribute]) => !attribute.includes('catch_unwind')).map((match) => match[2]),
    [],
  )
})
