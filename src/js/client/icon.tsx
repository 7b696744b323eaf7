import type { ReactNode } from 'react'

/** The plugin's icon in outline, drawn like the host's own, whose names differ between its versions. */
export function Icon(): ReactNode {
  return (
    <svg width="14" height="14" viewBox="0 0 16 16" fill="none" stroke="currentColor" strokeLinecap="round" aria-hidden>
      <rect x="1.5" y="1.5" width="5.5" height="5.5" rx="1.6" />
      <rect x="9" y="1.5" width="5.5" height="5.5" rx="1.6" />
      <rect x="1.5" y="9" width="5.5" height="5.5" rx="1.6" />
      <circle cx="11.4" cy="11.4" r="2.4" />
      <path d="m13.2 13.2 1.4 1.4" />
    </svg>
  )
}
