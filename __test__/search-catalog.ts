/** A catalog for the search tests: 155 tools of the kind that a developer attaches. */

const VERBS = {
  create: 'Create a new',
  get: 'Get the details of a',
  list: 'List every',
  update: 'Update a',
  delete: 'Delete a',
}

const SERVERS = {
  forge: ['repository', 'branch', 'commit', 'pull_request', 'issue', 'release', 'workflow_run', 'label'],
  tracker: ['project', 'milestone', 'comment', 'team', 'attachment'],
  chat: ['channel', 'message', 'reaction', 'user_profile'],
  notes: ['page', 'block', 'database_row'],
  disk: ['file', 'directory', 'symbolic_link'],
  browser: ['tab', 'cookie', 'screenshot'],
  cluster: ['kubernetes_pod', 'container_image', 'secret'],
  agenda: ['calendar_event', 'meeting_room'],
}

export const DEVELOPER_TOOLS = Object.entries(SERVERS).flatMap(([server, things]) =>
  things.flatMap((thing) =>
    Object.entries(VERBS).map(([verb, phrase]) => ({
      name: `mcp__${server}__${verb}_${thing}`,
      description: `${phrase} ${thing.replace('_', ' ')} that the user can access`,
      parameters: { type: 'object', properties: { id: { type: 'string', description: 'The identifier' } } },
    })),
  ),
)
