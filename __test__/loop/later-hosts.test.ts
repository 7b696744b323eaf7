/** No host after 0.2.1 can be installed here, so these give the real 0.1 loop the shapes that their source shows. */

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { byName, Loop, OURS } from './setup.ts'

const TOOLS = ['bash', 'note_add', 'note_delete']

/** A host whose assemble listeners get no tools, and cannot return any. */
async function withoutAssemblyTools() {
  const loop = await Loop.start(TOOLS)
  const { events } = loop.ctx
  const waterfall = events.waterfall.bind(events)
  events.waterfall = (...args) => {
    if (args[1] !== 'system-prompt/assemble') return waterfall(...args)
    const [carrier, name, { tools, ...rest }, context] = args
    return waterfall(carrier, name, rest, context, async () => rest).then((assembly) => ({ ...assembly, tools }))
  }
  return loop
}

async function run(loop, steps, config) {
  await loop.load(config)
  return loop.turn((await loop.createAgent()).agent, steps)
}

test('an assembly without tools is detected in time to mask the first request', async () => {
  const requests = await run(await withoutAssemblyTools(), [[byName('note_add')], [['note_add']]])
  assert.deepEqual(requests[0].tools.toSorted(), ['bash', ...OURS].toSorted())
  assert.deepEqual(requests[1].tools.toSorted(), ['bash', 'note_add', ...OURS].toSorted())
  assert.equal(requests[2].results[0].text, 'ran note_add {}')
})

test('a host that lists with getAll and executes batches gets proxied calls in that form', async () => {
  const loop = await withoutAssemblyTools()
  const { tools } = loop.ctx
  const [schemas, execute] = [tools.schemas.bind(tools), tools.execute.bind(tools)]
  const executeBatch = async ({ calls: [{ id, name, arguments: json }], agent, signal }) => ({
    results: [{ callId: id, result: await execute({ callId: id, name, arguments: JSON.parse(json), agent, signal }) }],
  })
  Object.assign(tools, { schemas: undefined, getAll: schemas, setRoot() {}, execute: executeBatch })
  const proxied = ['defer_execute_tool', { toolName: 'note_add', params: { text: 'hi' } }]
  const requests = await run(loop, [[byName('note_add')], [proxied]], { loading: 'proxy' })
  assert.deepEqual(requests[2].tools.toSorted(), ['bash', ...OURS].toSorted())
  assert.equal(requests[2].results[0].text, 'ran note_add {"text":"hi"}')
})

test('on a host with no way to hide a tool, the plugin changes nothing and says so once', async (t) => {
  const { mock } = t.mock.method(console, 'error', () => {})
  const loop = await withoutAssemblyTools()
  loop.ctx.tools.restrict = undefined
  assert.deepEqual((await run(loop))[0].tools, TOOLS)
  assert.deepEqual((await loop.turn((await loop.createAgent()).agent))[0].tools, TOOLS)
  assert.equal(mock.callCount(), 1)
  assert.match(mock.calls[0].arguments[0], /this version of DSH has no way to hide a tool/)
})

test('the plugin works on a host whose ctx.root throws', async () => {
  const loop = await Loop.start(TOOLS)
  const plugin = await import('../../lib/plugin/index.js')
  const root = () => assert.fail('ctx.root was read')
  const rootless = (ctx) => new Proxy(ctx, { get: (_, key) => (key === 'root' ? root() : ctx[key]) })
  await loop.ctx.plugin({ inject: plugin.inject, apply: (ctx) => plugin.apply(rootless(ctx)) })
  const [request] = await loop.turn((await loop.createAgent()).agent)
  assert.deepEqual(request.tools, ['bash', ...OURS])
})
