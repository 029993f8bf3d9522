import { useMemo } from 'react';
import { BLANK_DRAFT } from '../../app/config/draft.js';
import { layoutOf, type Layout } from './layout.js';
import { useStore } from './store.js';
import { profileOf, useTracks, type Track } from './tracks.js';

export function useLayout(track: Track): Layout {
  const { tracks } = useTracks();
  // An upload's rows are shown before there are settings for them.
  const draft = useStore((state) => (state.upload ? BLANK_DRAFT : state.draft!));
  const assessment = useStore((state) => (state.upload ? undefined : state.assessment));
  const pending = useStore((state) => state.pending);
  const groups = useStore((state) => profileOf(state)?.groups);
  return useMemo(
    () => layoutOf(track, tracks, draft, groups ?? [], { assessment, pending }),
    [track, tracks, draft, groups, assessment, pending],
  );
}
