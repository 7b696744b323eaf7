// Resolves the peers from this folder's own node_modules.

export const miniSearch = async () => (await import('minisearch')).default
export const piSearch = async () => (await import('@earendil-works/pi-codemode/discovery')).searchCatalog
