import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { describe, test } from 'node:test'
import { ToolIndex } from '../lib/core/index.js'
import { DEVELOPER_TOOLS } from './search-catalog.ts'

const among = (...tools) => new ToolIndex([...DEVELOPER_TOOLS, ...tools])
const found = (index, query, options?) => index.search(query, options).map((hit) => hit.name)
const developer = among()

function assertFirst(index, rows) {
  for (const [query, name] of rows) assert.equal(found(index, query)[0], name, query)
}

describe('words', () => {
  test('a name with no description is found by its parts', () => {
    assertFirst(among({ name: 'wiki_v2_spaceNodeMove' }), [['move node', 'wiki_v2_spaceNodeMove']])
  })

  test('a Chinese description is found by simplified, mixed and traditional queries', () => {
    const index = among({ name: 'ocr_run', description: '识别图片中的文字' })
    for (const query of ['识别文字', '识别png文字', '識別文字']) assertFirst(index, [[query, 'ocr_run']])
  })

  test('a Chinese query finds an English tool, software jargon included', () => {
    assertFirst(among({ name: 'mail_send', description: 'Send an email' }), [
      ['发邮件', 'mail_send'],
      ['创建拉取请求', 'mcp__forge__create_pull_request'],
      ['删除仓库', 'mcp__forge__delete_repository'],
      ['修改工单', 'mcp__forge__update_issue'],
      ['删个分支', 'mcp__forge__delete_branch'],
      ['刪除資料夾', 'mcp__disk__delete_directory'],
    ])
  })

  test('a Chinese word is found with a measure word spoken inside it', () => {
    assert.match(found(developer, '帮我截个图')[0], /screenshot$/)
    assertFirst(developer, [['新建一个页面', 'mcp__notes__create_page']])
  })

  test('an English query finds a Chinese tool', () => {
    const index = among({ name: 'a1', description: '查询城市的天气预报' }, { name: 'a2', description: '预订火车票' })
    assertFirst(index, [
      ['weather forecast', 'a1'],
      ['book a train ticket', 'a2'],
    ])
  })

  test('synonyms, abbreviations, joined words and typos find the tool', () => {
    assertFirst(developer, [
      ['remove a folder', 'mcp__disk__delete_directory'],
      ['new repo', 'mcp__forge__create_repository'],
      ['list k8s', 'mcp__cluster__list_kubernetes_pod'],
      ['edit PR', 'mcp__forge__update_pull_request'],
      ['get userprofile please', 'mcp__chat__get_user_profile'],
      ['delete milestnoe', 'mcp__tracker__delete_milestone'],
    ])
  })

  test('other scripts, accents and full-width forms match on their own words', () => {
    const index = among(
      { name: 't1', description: 'カレンダーに予定を追加します' },
      { name: 't2', description: '파일을 압축합니다' },
      { name: 't3', description: 'Отправить письмо получателю' },
      { name: 't4', description: 'Générer un aperçu' },
      { name: 't5', description: 'Split a PDF' },
    )
    assertFirst(index, [
      ['カレンダー', 't1'],
      ['파일 압축', 't2'],
      ['ОТПРАВИТЬ ПИСЬМО', 't3'],
      ['generer apercu', 't4'],
      ['ｓｐｌｉｔ　ＰＤＦ', 't5'],
    ])
  })

  test('an emoji is no word, and does not hide the word after it', () => {
    const index = among(
      { name: 't1', description: '⚠️ Deletes the database' },
      { name: 't2', description: '⚠️payroll' },
    )
    assert.deepEqual([found(index, 'thanks ❤️'), found(index, 'payroll')], [[], ['t2']])
  })

  for (const [what, description, query] of [
    ['Arabic with vowel marks', 'إِرْسَال رِسَالَة', 'رسالة'],
    ['Arabic, by a query with vowel marks', 'إرسال رسالة', 'رِسَالَة'],
    ['Hebrew with vowel marks', 'שְׁלִיחַת הוֹדָעָה', 'הודעה'],
    ['Greek, by capitals', 'Ο καιρός σήμερα', 'ΚΑΙΡΟΣ'],
    ['German, by its spelling with ss', 'Die Straße', 'STRASSE'],
    ['a word inside Khmer text', 'ពិនិត្យអាកាសធាតុថ្ងៃនេះ', 'អាកាសធាតុ'],
    ['a word inside Burmese text', 'ယနေ့ရာသီဥတုကိုကြည့်ပါ', 'ရာသီဥတု'],
    ['a word inside Thai text', 'ตรวจสอบสภาพอากาศวันนี้', 'อากาศ'],
    ['a long Tamil word', 'கோப்பு பதிவிறக்கப்பட்டுக்கொண்டிருக்கிறது', 'பதிவிறக்கப்பட்டுக்கொண்டிருக்கிறது'],
  ]) {
    test(`${what} is found`, () => assert.deepEqual(found(among({ name: 't1', description }), query), ['t1']))
  }

  test("developers' products, commands and abbreviations find the tools that do such work", () => {
    assertFirst(among({ name: 'net_log', description: 'List the network requests of the page' }), [
      ['mkdir', 'mcp__disk__create_directory'],
      ['update jira', 'mcp__forge__update_issue'],
      ['xhr', 'net_log'],
    ])
  })

  test("the host's own tools are found in Chinese, and by words that they do not use", () => {
    assertFirst(among({ name: 'bash' }, { name: 'schedule_create' }), [
      ['命令行', 'bash'],
      ['timer', 'schedule_create'],
    ])
  })

  test('parameter names, descriptions and allowed values are searched, however they nest', () => {
    const shape = { anyOf: [{ type: 'array', items: { enum: ['trapezoid'] } }] }
    const $defs = { Unit: { description: 'in furlongs' } }
    const index = among({ name: 'draw', parameters: { properties: { shape, strokeOpacity: true }, $defs } })
    for (const query of ['trapezoid', 'furlongs', 'stroke opacity']) assertFirst(index, [[query, 'draw']])
  })

  test('keywords find a tool that describes itself badly', () => {
    assert.deepEqual(found(among({ name: 'x9' }), 'payroll'), [])
    assertFirst(among({ name: 'x9', keywords: ['payroll'] }), [
      ['payroll', 'x9'],
      ['工资', 'x9'],
    ])
  })

  test('the tool that says no more than the query beats one that does', () => {
    const index = new ToolIndex([{ name: 'user_avatar_delete' }, { name: 'user_delete' }, { name: 'user_create' }])
    assertFirst(index, [['删除用户', 'user_delete']])
  })
})

describe('what a query asks for', () => {
  const github = new ToolIndex(
    Object.entries({
      issue_read: 'Get information about a specific issue in a GitHub repository.',
      issue_write: 'Create a new issue or update an existing one in a GitHub repository.',
      list_issues: 'List issues in a GitHub repository.',
      list_tags: 'List git tags in a GitHub repository',
      list_branches: 'List branches in a GitHub repository',
      add_issue_comment: 'Add a comment to a specific issue in a GitHub repository.',
    }).map(([name, description]) => ({
      name: `mcp__github__${name}`,
      description,
      parameters: {
        properties: /^(issue_write|list_issues)$/.test(name) ? { state: { enum: ['open', 'closed'] } } : {},
      },
    })),
  )

  test('a verb that writes finds the tool that writes', () => {
    assertFirst(github, [['close github issue', 'mcp__github__issue_write']])
  })

  test('a brand in camel case counts as one word', () => {
    assertFirst(github, [['列出GitHub未关闭的issue', 'mcp__github__list_issues']])
  })

  test('a path or a URL says what kind of thing is meant, and its own words say little', () => {
    assertFirst(among({ name: 'page_open', description: 'Open a URL' }), [
      ['delete ~/team/project/comment.md', 'mcp__disk__delete_file'],
      ['open https://example.com/calendar/event/branch', 'page_open'],
    ])
  })

  test('a query with several intents finds a tool for each', () => {
    for (const query of [
      'Create a calendar event, then delete the container image and list the branches',
      '创建日历事件，然后删除容器镜像并列出分支',
    ]) {
      assert.deepEqual(found(developer, query, { limit: 3 }).toSorted(), [
        'mcp__agenda__create_calendar_event',
        'mcp__cluster__delete_container_image',
        'mcp__forge__list_branch',
      ])
    }
  })
})

describe('names', () => {
  const stores = ['kv_get', 'kv_put', 'kv_scan']
  const mentions = Array.from({ length: 20 }, (_, at) => ({
    name: `kv_help_${at}`,
    description: `${stores} ${stores}`,
  }))
  const index = among(...mentions, ...stores.map((name) => ({ name })))

  test('several names in one query all come before the tools that mention them', () => {
    assert.deepEqual(found(index, stores.join(' '), { limit: 3 }).toSorted(), stores)
  })

  test('a name comes first in any spelling, and among other words', () => {
    for (const query of ['kv_put', 'KvPut', 'KV-PUT', 'functions.kv_put', 'help me call kv_put now']) {
      assertFirst(index, [[query, 'kv_put']])
    }
    for (const { name } of DEVELOPER_TOOLS) assertFirst(index, [[name.split('__')[2], name]])
  })
})

describe('the floor', () => {
  const index = among({ name: 'sms_send', description: 'Send the text' }, { name: 'invoice_send' })

  test('nothing is found when nothing fits', () => {
    for (const query of ['the', 'knit a sweater', '织一件毛衣', 'how tall is a giraffe', '', ' ?! ']) {
      assert.deepEqual(found(index, query), [], query)
    }
  })

  test('a question about what tools exist finds none of them', () => {
    for (const query of [
      '有哪些工具',
      '列出所有可用的工具',
      '你能做什么',
      'what tools are there',
      'list all available tools',
    ]) {
      assert.deepEqual(found(index, query), [], query)
    }
    assertFirst(index, [['tool to list every branch', 'mcp__forge__list_branch']])
  })

  test('weak matches do not fill up the limit', () => {
    assert.deepEqual(found(among({ name: 'mcp__tide__table' }), 'tide'), ['mcp__tide__table'])
  })

  test('a catalog of one tool or of none can be searched', () => {
    const one = new ToolIndex([{ name: 'mail_send', description: 'Send an email' }])
    assert.deepEqual([found(one, '发邮件'), found(one, 'resize a picture')], [['mail_send'], []])
    assert.deepEqual(found(new ToolIndex([]), 'send'), [])
  })
})

describe('limit', () => {
  test('it is 5 by default, and a smaller one gives the first hits of a larger one', () => {
    const all = developer.search('list', { limit: Infinity })
    assert.ok(all.length >= 31)
    assert.deepEqual(developer.search('list'), all.slice(0, 5))
    for (const limit of [0, 1, 24, 25]) assert.deepEqual(developer.search('list', { limit }), all.slice(0, limit))
  })

  test('a wrong argument is named', () => {
    for (const limit of [-1, 1.5, NaN, '3']) assert.throws(() => developer.search('x', { limit }), /limit must be/)
    assert.throws(() => developer.search(['x']), /query must be a string, not object/)
    assert.throws(() => new ToolIndex(), /tools must be an array, not undefined/)
  })
})

describe('explain', () => {
  test('it gives the rank and score of the search, and the parts add up', () => {
    developer.search('删除 repository').forEach((hit, at) => {
      const { rank, score, named, keywords, gist, headline, words } = developer.explain('删除 repository', hit.name)
      assert.deepEqual([rank, score], [at + 1, hit.score])
      assert.ok(Math.abs(named + keywords + gist + headline - score) < 1e-5)
      assert.ok(Math.abs(words.reduce((sum, word) => sum + word.score, 0) - keywords) < 1e-5)
    })
  })

  test('it says which word matched through which', () => {
    const { words } = developer.explain('删除 repository', 'delete_repository')
    assert.deepEqual(
      words.map(({ word, via }) => `${word} ${via}`),
      ['删除 delete', 'repository undefined'],
    )
  })

  test('of two related words, it names the one in the name', () => {
    const index = new ToolIndex([
      { name: 'mail_send', description: 'Send an email' },
      { name: 'x9', keywords: ['payroll'] },
    ])
    assert.deepEqual(
      index.explain('发邮件', 'mail_send').words.map(({ via }) => via),
      ['send', 'mail'],
    )
  })

  test('it shows that a query fell below the floor, and knows no tool that is not there', () => {
    const { rank, relevance, floor } = developer.explain('knit a sweater', 'create_file')
    assert.ok(rank === undefined && relevance < floor)
    assert.equal(developer.explain('file', 'no_such_tool'), undefined)
  })
})

describe('a missing or damaged lexicon', () => {
  const root = path.join(import.meta.dirname, '..')
  const lexicon = fs.readFileSync(path.join(root, 'data/lexicon.bin'))

  function searchWith(contents, t) {
    const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'lazy-tools-'))
    t.after(() => fs.rmSync(copy, { recursive: true }))
    for (const part of ['lib', 'npm', 'package.json'])
      fs.cpSync(path.join(root, part), path.join(copy, part), { recursive: true })
    fs.mkdirSync(path.join(copy, 'data'))
    if (contents) fs.writeFileSync(path.join(copy, 'data/lexicon.bin'), contents)
    const script = `
      import { ToolIndex } from './lib/core/index.js'
      const tools = [{ name: 'mail_send', description: 'Send an email' }, { name: 'ocr_run', description: '识别图片中的文字' }]
      console.log(['sending emails', '识别文字', '发邮件'].map((query) => new ToolIndex(tools).search(query)[0]?.name).join())`
    return spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: copy, encoding: 'utf8' })
  }

  for (const [fault, contents, reason] of [
    ['missing', undefined, /os error 2/],
    ['cut short', lexicon.subarray(0, 100_000), /checksum/],
    ['changed in one byte', lexicon.with(2_000_000, ~lexicon[2_000_000]), /checksum/],
    ['another file', 'version https://git-lfs.github.com/spec/v1', /not a lexicon/],
  ]) {
    test(`one warning says that it is ${fault}, and plain keywords still match`, (t) => {
      const { stdout, stderr } = searchWith(contents, t)
      assert.equal(stdout.trim(), 'mail_send,ocr_run,')
      assert.equal(stderr.match(/cannot use the lexicon ".*lexicon\.bin"/g).length, 1)
      assert.match(stderr, reason)
    })
  }

  test('the file that ships is at most 6 MB', () => assert.ok(lexicon.length <= 6_000_000))
})
