/**
 * `node rank.ts <package folder> <output file> [set folder]` writes an unpacked release's ranking for each query,
 * so that platforms can be compared. It imports nothing from the checkout, and writes a file since Wine loses stdout.
 */

import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'

const SAMPLE = {
  tools: [
    { name: 'mail_send', description: 'Send an email' },
    { name: 'mail_search', description: 'Search the inbox for messages' },
    { name: 'calendar_add', description: 'Create an event in a calendar' },
    { name: 'ocr_run', description: '识别图片中的文字' },
    { name: 'mcp__browser__takeScreenshot', description: 'Capture an image of the current page' },
  ],
  queries: ['send email', '发邮件', 'schedule a meeting', '識別文字', 'text in an image', 'screenshot'],
}

function readSet(folder: string): typeof SAMPLE {
  const read = (file: string) => fs.readFileSync(path.join(folder, file), 'utf8').trim()
  const lines = read('queries.jsonl').split('\n')
  return { tools: JSON.parse(read('tools.json')), queries: lines.map((line) => JSON.parse(line).query) }
}

const [release = '', outputFile = '', set] = process.argv.slice(2)
const { tools, queries } = set ? readSet(set) : SAMPLE
const { ToolIndex } = await import(pathToFileURL(path.join(release, 'lib/core/index.js')).href)
const index = new ToolIndex(tools)
const rankings = queries.map((query) => index.search(query).map((hit: { name: string }) => hit.name))
if (rankings.flat().length === 0) throw new Error('No query found a tool.')
fs.writeFileSync(outputFile, rankings.map((names) => `${names.join(' ')}\n`).join(''))
