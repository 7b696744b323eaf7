import assert from 'node:assert/strict'
import { test } from 'node:test'
import { byName, forEachAdapter } from './setup.ts'

const TOOLS = [
  'bash',
  'workflow',
  'subagent',
  'weather',
  'invoice_create',
  'mcp__git__create_branch',
  'mcp__git__list_branch',
  'mcp__git__blame',
  'mcp__chat__post_message',
]

const hintIn = (request) => request.history.match(/^Hidden tools.*$/gm) ?? []

forEachAdapter((start) => {
  test('topics name the servers and kinds of capability, and no tool', async () => {
    const [request] = await (await start(TOOLS)).turn()
    const topics =
      'helper agents (to hand off a subtask), scripted multi-agent runs (if asked), invoice; MCP servers chat (message), git (branch).'
    assert.deepEqual(hintIn(request), [`Hidden tools, loadable with tool_search: ${topics}`])
  })

  test('the hint is sent once, whatever is loaded', async () => {
    const requests = await (await start(TOOLS)).turn([[byName('mcp__chat__*', 'workflow')]])
    assert.deepEqual(hintIn(requests[1]), hintIn(requests[0]))
  })

  test('names lists the tools, and none says nothing', async () => {
    const [named] = await (await start(TOOLS, { hint: 'names' })).turn()
    assert.match(hintIn(named)[0], /weather.*mcp__git__blame, mcp__git__create_branch, mcp__git__list_branch\.$/)
    assert.equal((await (await start(TOOLS, { hint: 'none' })).turn())[0].history, 'Go on.')
  })

  test('with 3,000 tools of 200 servers the hint stays within its budget', async () => {
    const tools = Array.from({ length: 3000 }, (_, n) => `mcp__Server${n % 200}__get_thing_${n}`)
    const [topics] = hintIn((await (await start(tools)).turn())[0])
    assert.match(topics, /Server0, .* and \d+ more\.$/)
    assert.ok(topics.length <= 400, topics)
    const [names] = hintIn((await (await start(tools, { hint: 'names' })).turn())[0])
    assert.ok(names.length <= 4000 && names.includes(' more. In all: '), names)
  })
})
