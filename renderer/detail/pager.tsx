import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.js';

export function Pager(props: {
  noun: string;
  text: string;
  page: number;
  pages: number;
  onTurn(page: number): void;
}): ReactNode {
  const { noun, page, pages } = props;
  return (
    <div className="push cluster tight">
      <span className="muted" role="status">
        {props.text}
      </span>
      <IconButton
        icon={ChevronLeft}
        label={`Previous ${noun}`}
        disabled={page <= 0}
        onClick={() => props.onTurn(page - 1)}
      />
      <IconButton
        icon={ChevronRight}
        label={`Next ${noun}`}
        disabled={page >= pages - 1}
        onClick={() => props.onTurn(page + 1)}
      />
    </div>
  );
}
