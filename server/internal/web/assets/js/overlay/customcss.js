// Lets a streaming program add the streamer's own styles.

/**
 * OBS may write its Custom CSS to a style element's `innerHTML`, which the browser passes through
 * this policy. With every `<` escaped the CSS means the same, and no string can become markup.
 */
export function allowCustomCss() {
  /** @type {any} */ (globalThis).trustedTypes?.createPolicy('default', {
    createHTML: (/** @type {string} */ css) => css.replaceAll('<', '\\3c '),
  });
}
