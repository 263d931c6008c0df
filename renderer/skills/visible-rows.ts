import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

export const ROW_HEIGHT = 28;
/** A row of a search has the matching line beneath it. */
export const MATCH_HEIGHT = 46;
export const HEAD_HEIGHT = 52;
const SPARE_ROWS = 8;

/** Which rows are in or near view. */
export function useVisibleRows(
  scroller: RefObject<HTMLElement | null>,
  total: number,
  height: number,
): { first: number; last: number; perPage: number } {
  const [top, setTop] = useState(0);
  const [perPage, setPerPage] = useState(Math.ceil(innerHeight / height));

  useLayoutEffect(() => {
    const element = scroller.current!;
    const measure = (): void => {
      setTop(Math.floor(element.scrollTop / height));
      setPerPage(Math.max(1, Math.floor((element.clientHeight - HEAD_HEIGHT) / height)));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', measure);
    };
  }, [height]);

  // A filter can leave fewer rows than the scroll position, until the browser catches up.
  const start = Math.min(top, Math.max(0, total - perPage));
  return { first: Math.max(0, start - SPARE_ROWS), last: Math.min(total, start + perPage + SPARE_ROWS), perPage };
}
