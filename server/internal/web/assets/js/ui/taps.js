// Makes a double tap one step. The first tap may put another control under the finger,
// so for a moment the spot is covered by a shield, which controls.css draws.

const DOUBLE_TAP_MS = 500;

export function guardAgainstDoubleTaps() {
  const root = document.documentElement;
  let timer = 0;
  addEventListener('click', ({ target, detail, clientX, clientY }) => {
    if (detail === 0 || !(target instanceof Element) || !target.closest('button, a')) return; // A key has no detail.
    root.style.setProperty('--tap-x', `${clientX}px`);
    root.style.setProperty('--tap-y', `${clientY}px`);
    root.classList.add('tapped');
    clearTimeout(timer);
    timer = setTimeout(() => root.classList.remove('tapped'), DOUBLE_TAP_MS);
  }, { capture: true });
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && event.preventDefault(), { capture: true });
}
