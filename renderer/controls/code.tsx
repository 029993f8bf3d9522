import { Check, Copy } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { IconButton } from './icon-button.js';

/** Text to be copied. Where the browser withholds the clipboard, the button selects it. */
export function Code({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  const block = useRef<HTMLPreElement>(null);
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setCopied(text),
      () => getSelection()?.selectAllChildren(block.current!),
    );
  return (
    <div className="code">
      <pre ref={block} role="group" aria-label={label} tabIndex={0}>
        {text}
      </pre>
      <IconButton
        icon={copied === text ? Check : Copy}
        label={copied === text ? 'Copied' : `Copy ${label}`}
        onClick={copy}
      />
    </div>
  );
}
