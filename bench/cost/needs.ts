/** A tool beyond the core that a conversation uses, and the words in which the model would search for it. */
export interface Need {
  tool: string
  query: string
  args: object
}

const repo = { owner: 'example', repo: 'shop' }

/** In the order that conversations come to need them. Each of the two catalogs has ten of these tools. */
export const MCP_NEEDS: Need[] = [
  {
    tool: 'mcp__github__issue_read',
    query: 'read a github issue',
    args: { ...repo, method: 'get', issue_number: 12 },
  },
  { tool: 'mcp__github__get_issue', query: 'read a github issue', args: { ...repo, issue_number: 12 } },
  {
    tool: 'mcp__playwright__browser_navigate',
    query: 'navigate the browser to a url',
    args: { url: 'http://localhost:3000/cart' },
  },
  {
    tool: 'mcp__slack__slack_post_message',
    query: 'post a slack message',
    args: { channel_id: 'C01', text: 'The cart total is fixed.' },
  },
  { tool: 'mcp__sqlite__read_query', query: 'run a sql select query', args: { query: 'SELECT * FROM orders' } },
  { tool: 'mcp__memory__search_nodes', query: 'search the knowledge graph', args: { query: 'discount' } },
  {
    tool: 'mcp__github__get_pull_request_status',
    query: 'status checks of a pull request',
    args: { ...repo, pull_number: 7 },
  },
  { tool: 'mcp__github__get_job_logs', query: 'logs of a failed workflow job', args: { ...repo, job_id: 7 } },
  { tool: 'mcp__playwright__browser_take_screenshot', query: 'take a screenshot', args: {} },
  { tool: 'mcp__notion__API-post-search', query: 'search notion by title', args: { query: 'Checkout' } },
  { tool: 'mcp__github__list_commits', query: 'list commits of a branch', args: repo },
  {
    tool: 'mcp__linear__linear_createIssue',
    query: 'create a linear issue',
    args: { teamId: 'T1', title: 'Test the cart total' },
  },
  {
    tool: 'mcp__github__create_pull_request',
    query: 'create a pull request',
    args: { ...repo, title: 'Fix the cart total', head: 'fix-cart', base: 'main' },
  },
]

/** For the conversation that uses every server. */
export const FILESYSTEM_NEED: Need = {
  tool: 'mcp__filesystem__directory_tree',
  query: 'tree of a directory',
  args: { path: '.' },
}

/** DSH's own tools. */
export const HOST_NEEDS: Need[] = [
  {
    tool: 'todo_write',
    query: 'todo list',
    args: { todos: [{ content: 'Fix the cart total', status: 'in_progress' }] },
  },
  { tool: 'job_list', query: 'list background jobs', args: {} },
  { tool: 'get_goal', query: 'read the current goal', args: {} },
  { tool: 'list_agents', query: 'list subagents', args: {} },
  { tool: 'working_directory', query: 'working directory', args: {} },
]
