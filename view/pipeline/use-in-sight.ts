import { useEffect, useState } from 'preact/hooks';

/** False while the tab is hidden, or the view is scrolled out of the chat. */
export function useInSight(): boolean {
  const [isOnScreen, setOnScreen] = useState(false);
  const [isTabShown, setTabShown] = useState(!document.hidden);
  useEffect(() => {
    // Without a root it measures against the top window, also from a frame of another origin.
    const observer = new IntersectionObserver((entries) => setOnScreen(entries.at(-1)!.isIntersecting));
    const onChange = (): void => setTabShown(!document.hidden);
    observer.observe(document.body);
    document.addEventListener('visibilitychange', onChange);
    return () => {
      observer.disconnect();
      document.removeEventListener('visibilitychange', onChange);
    };
  }, []);
  return isOnScreen && isTabShown;
}
