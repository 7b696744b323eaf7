import assert from 'node:assert/strict'
import { test } from 'node:test'
import { byName, byQuery, fixtureTool, forEachAdapter } from './setup.ts'

const LIST = { loading: 'list' }
const SUBJECTS =
  'invoice payroll calendar email weather music recipe flight hotel stock photo video map tax loan book game poll chat ticket'.split(
    ' ',
  )
const MANY = SUBJECTS.flatMap((subject) =>
  Array.from({ length: 20 }, (_, n) => fixtureTool(`mcp__big__${subject}_op${n}`, `Manage a ${subject}`)),
)
const sized = (name, description, tokens) =>
  fixtureTool(name, description, { parameters: { type: 'object', description: 'x'.repeat(4 * tokens) } })

forEachAdapter((start) => {
  test('no call and no run of searches takes the list past 128 tools, and a tool in use stays', async () => {
    const { loop, agent, turn } = await start(['bash', ...MANY], LIST)
    const used = MANY[0].name
    const everything = ['tool_search', { queries: SUBJECTS, top_k: 20 }]
    const searches = SUBJECTS.map((query) => [['tool_search', { query, top_k: 20 }]])
    const requests = await turn([[byName(used)], [[used]], [everything, everything, everything], ...searches])
    assert.ok(requests.every(({ tools }) => tools.length <= 128))
    assert.match(requests[3].results[0].text, /^Not loaded, since one call has room for no more: mcp__big__/m)
    assert.match(requests.at(-1).history, /^Unloaded to make room/m)
    const { tools } = requests.at(-1)
    assert.ok(tools.includes(used) && tools.includes('mcp__big__ticket_op19'))

    const { agent: resumed } = await loop.createAgent({ seed: agent.session.events })
    assert.deepEqual((await loop.turn(resumed))[0].tools, tools)
  })

  test('of several huge schemas the best loads, and the rest are named', async () => {
    const blocks = ['create', 'create_batch', 'create_nested'].map((name) =>
      sized(`mcp__doc__block_${name}`, 'Create a block', 30_000),
    )
    const [before, after] = await (
      await start(blocks, LIST)
    ).turn([[['tool_search', { query: 'create block', top_k: 5 }]]])
    assert.equal(after.tools.length, before.tools.length + 1)
    assert.match(after.results[0].text, /^mcp__doc__block_create: loaded\nNot loaded.*: \w+, \w+$/m)
  })

  test('the list stays within its tokens, and the tool that is asked for always gets in', async () => {
    const heavy = Array.from({ length: 12 }, (_, n) => sized(`heavy_${n}`, 'Heavy', 7000))
    const requests = await (await start(heavy, LIST)).turn(heavy.flatMap(({ name }) => [[byName(name)], [[name]]]))
    // 40,000 tokens, at no more than five characters each.
    assert.ok(requests.every(({ definitions }) => JSON.stringify(definitions).length < 200_000))
    assert.equal(requests.at(-1).history.match(/^ran heavy/gm).length, heavy.length)
  })

  test('short names that 40 servers share load no more than top_k', async () => {
    const databases = Array.from({ length: 40 }, (_, n) =>
      ['query', 'execute', 'list_tables'].map((tool) => `mcp__db${n}__${tool}`),
    )
    const { turn } = await start(databases.flat(), LIST)
    const [before, one, likely] = await turn([
      [['tool_search', { queries: ['query, execute, list_tables'], top_k: 1 }]],
      [byQuery('query, execute, list_tables')],
    ])
    assert.equal(one.tools.length, before.tools.length + 1)
    assert.ok(likely.tools.length <= before.tools.length + 6)
  })
})
