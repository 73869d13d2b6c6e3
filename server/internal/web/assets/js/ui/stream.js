// Offers what a page shows to a streamer.

import { h } from './dom.js';
import { copyButton } from './form.js';
import { hint, panel } from './layout.js';
import { overlayLink } from './links.js';

/**
 * @param {Record<string, string>} settings The overlay's.
 * @param {string} advice
 */
export function streamPanel(settings, advice) {
  const link = overlayLink(settings);
  return panel('On your stream',
    hint(advice, ' ', h('a', { href: link, target: '_blank' }, 'Preview')),
    copyButton('Copy overlay link', link));
}
