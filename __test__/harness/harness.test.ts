import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { errorResult, HOSTS, McpServer, runDsh } from './index.ts'

for (const host of HOSTS) {
  describe(`the harness on DSH ${host}, with no plugin`, () => {
    test('records tools, results and errors, and gives a subagent its own script', async () => {
      const run = await runDsh({
        host,
        plugin: false,
        tools: [{ name: 'mcp__lamp__on' }, { name: 'mcp__lamp__dim', result: errorResult('no dimmer') }],
        script: {
          main: [
            [['mcp__lamp__on', { room: 'hall' }], ['mcp__lamp__dim']],
            [['subagent', { description: 'Look', prompt: 'Look around. @@child', run_in_background: false }]],
          ],
          child: ['Nothing here.'],
        },
      })
      assert.equal(run.stdout.trim(), 'done')
      assert.deepEqual(
        run.requests.filter((request) => request.agent === 'child').map((request) => request.reply),
        ['Nothing here.'],
      )
      assert.match(run.requests[0].system, /DeepSeek Harness/)
      assert.deepEqual(run.requests[1].results, [
        { name: 'mcp__lamp__on', text: 'ran on {"room":"hall"}', isError: false, types: ['text'] },
        { name: 'mcp__lamp__dim', text: 'Error: no dimmer', isError: true, types: ['text'] },
      ])
    })

    test('a fixture server changes its tools, drops and comes back', async () => {
      const tide = new McpServer('tide', [])
      const callAfter = (change) => async () => {
        await change()
        return [['mcp__tide__table']]
      }
      const { requests } = await runDsh({
        host,
        plugin: false,
        servers: [tide],
        script: [
          callAfter(() => tide.setTools([{ name: 'table' }])),
          callAfter(() => tide.drop()),
          callAfter(() => tide.restore()),
          callAfter(() => tide.setTools([])),
        ],
      })
      assert.deepEqual(
        requests.map(({ tools, results }) => [tools.includes('mcp__tide__table'), results[0]?.isError]),
        [
          [false, undefined],
          [true, false],
          [true, true],
          [true, false],
          [false, true],
        ],
      )
    })
  })
}
