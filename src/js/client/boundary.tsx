import { Component, type ReactNode } from 'react'

/** Calls `onError` when a view below it throws. The host's own boundary would leave an empty place for good. */
export class Boundary extends Component<{ onError(): void; children: ReactNode }, { hasFailed: boolean }> {
  state = { hasFailed: false }

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true }
  }

  componentDidCatch(): void {
    this.props.onError()
  }

  render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children
  }
}
