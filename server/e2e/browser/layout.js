// Checks that a page's layout holds on small screens, with large text and in a wide font.

import assert from 'node:assert/strict';

/** DejaVu Serif is among the widest fonts that systems fall back to, and the spacing makes it wider still. */
const WIDE_FONT = ':root { --font: "DejaVu Serif" !important; } * { letter-spacing: 0.12em !important; }';

/** `text` is the browser's font size, in pixels. 705 and 961 are the narrowest widths of the two wider layouts. */
const SCREENS = [
  { width: 320, text: 32, css: WIDE_FONT },
  { width: 320, text: 16, css: WIDE_FONT },
  { width: 640, text: 32, css: WIDE_FONT },
  { width: 705, text: 16, css: WIDE_FONT },
  { width: 961, text: 16, css: WIDE_FONT },
  { width: 320, text: 16, css: '' },
];

/** Shows the page as it stands on each screen, and leaves it on the last. */
export async function assertLayoutHolds(page) {
  const devtools = await page.context().newCDPSession(page);
  const faults = [];
  for (const { width, text, css } of SCREENS) {
    await page.setViewportSize({ width, height: 700 });
    await devtools.send('Page.setFontSizes', { fontSizes: { standard: text } });
    await page.evaluate(addStyles, css);
    assert.ok(await page.evaluate((size) => matchMedia(`(width: ${innerWidth / size}rem)`).matches, text), 'the text size did not apply');
    const screen = `${width} px, text of ${text} px${css && ', wide font'}`;
    faults.push(...(await page.evaluate(findFaults)).map((fault) => `${screen}: ${fault}`));
  }
  assert.deepEqual(faults, [], `the layout of ${page.url()} breaks:\n${faults.join('\n')}`);
}

function addStyles(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [sheet];
}

/** Runs in the page. Text may leave its box only where the box scrolls or ends it with an ellipsis. */
function findFaults() {
  const faults = new Set();
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.add(`the page scrolls sideways by ${root.scrollWidth - root.clientWidth} px`);
  for (const element of document.querySelectorAll('body *:not(svg *, .spoken, input, select, pre, .scroller)')) {
    const style = getComputedStyle(element);
    const name = `${element.localName}.${element.className} "${element.textContent.slice(0, 30)}"`;
    if (!element.checkVisibility() || !element.textContent || style.display === 'inline') continue;
    if (style.textOverflow === 'ellipsis') {
      if (element.scrollWidth > element.clientWidth && element.clientWidth < 2 * parseFloat(style.fontSize)) faults.add(`${name} has no room`);
    } else if (element.scrollWidth > element.clientWidth + 0.25 * parseFloat(style.fontSize)) { // Slanted shapes lean out a little.
      faults.add(`${name} spills by ${element.scrollWidth - element.clientWidth} px`);
    }
  }
  return [...faults];
}
