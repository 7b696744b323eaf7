import assert from 'node:assert/strict'
import { test } from 'node:test'
import { byName, byProxy, forEachAdapter } from './setup.ts'

const DROP = 'mcp__db__drop_table'

forEachAdapter((start) => {
  for (const [what, steps] of Object.entries({
    "an absent server's tool that shares a local tool's name": [[byProxy('mcp__sandbox__write')]],
    'a whole server': [[byName(DROP)], [byProxy('mcp__db')]],
    'a tool whose schema the model has not read': [[byProxy(DROP)]],
  })) {
    test(`the proxy runs nothing for ${what}`, async () => {
      const requests = await (await start(['write', DROP], { loading: 'proxy' })).turn(steps)
      assert.doesNotMatch(requests.at(-1).history, /^ran /m)
    })
  }
})
