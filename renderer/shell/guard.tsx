import { Component, type ReactNode } from 'react';
import { problemOf, type Problem } from '../../app/base/errors.js';
import { ProblemCard } from '../controls/problem-card.js';

/** An error boundary: shows a rendering error instead of a blank window. The settings are kept. */
export class Guard extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown): { problem: Problem } {
    return { problem: problemOf(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    if (!problem) return this.props.children;
    return (
      <main className="pane centred">
        <ProblemCard title="The window could not be drawn" problem={problem}>
          <button type="button" onClick={() => this.setState({ problem: undefined })}>
            Try again
          </button>
        </ProblemCard>
      </main>
    );
  }
}
