import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** The button stays focusable while disabled, so that a keyboard user does not lose their place. */
export function IconButton({
  icon: Icon,
  label,
  disabled,
  onClick,
}: {
  icon: LucideIcon;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}): ReactNode {
  return (
    <button
      type="button"
      className="icon"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      <Icon size={15} />
    </button>
  );
}
