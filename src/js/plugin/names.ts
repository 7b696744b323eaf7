/** The tool that finds and loads deferred tools. */
export const TOOL_SEARCH_NAME = 'tool_search'

/** The tool that loads one deferred tool by name, and runs it when loading is by proxy. */
export const DEFER_EXECUTE_TOOL_NAME = 'defer_execute_tool'

/** The slash command, without its slash. */
export const COMMAND_NAME = 'lazy-tools'
