/** The name under which the script below offers `settled()` and `finish()` to the tab. */
export const WATCH = '__crawlmapWatch';

/** The document must have been still for this long, and the network idle. */
export const QUIET_MS = 50;
/** A longer timer is a slide show, a poll or a session's end, and is not waited for. */
const LONGEST_TIMER_MS = 1_500;
/** Nor is one set by a timer that was set by a timer, and so on this many times. */
const DEEPEST_TIMER = 4;
/** Timers, changes and an empty body are waited for this long after the page's latest new request. */
export const PATIENCE_MS = 3_000;

/** Runs in each document before the page's own scripts. It is text, since it runs against the DOM and not in Node. */
export const PAGE_SCRIPT = String.raw`(() => {
  // A crawl changes nothing on the site.
  HTMLFormElement.prototype.submit = () => {};
  addEventListener('submit', (event) => event.preventDefault(), true);
  window.open = () => null;
  navigator.sendBeacon = () => true;
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  if (window !== top) return;

  const later = setTimeout.bind(window);
  const nextFrame = requestAnimationFrame.bind(window);
  const whenIdle = window.scheduler?.postTask.bind(scheduler) ?? later;
  const now = performance.now.bind(performance);
  const awaited = new Set();
  const roots = new Map();
  let depth = 0;
  let changedAt = 0;
  let hasObservers = false;
  let isFinished = false;

  for (const [set, clear, family] of [
    ['setTimeout', 'clearTimeout', 'timer'],
    ['setInterval', 'clearInterval', 'timer'],
    ['requestAnimationFrame', 'cancelAnimationFrame', 'frame'],
    ['requestIdleCallback', 'cancelIdleCallback', 'idle'],
  ]) {
    const [nativeSet, nativeClear] = [window[set].bind(window), window[clear].bind(window)];
    window[set] = (callback, ...rest) => {
      const own = depth + 1;
      const id = nativeSet((...values) => {
        if (isFinished) return nativeClear(id);
        if (awaited.delete(family + id)) changedAt = now();
        depth = own;
        try {
          if (typeof callback === 'function') callback.apply(window, values);
          else (0, eval)(String(callback));
        } finally {
          depth = 0;
        }
      }, ...rest);
      if (own <= ${DEEPEST_TIMER} && !(family === 'timer' && rest[0] > ${LONGEST_TIMER_MS})) awaited.add(family + id);
      return id;
    };
    window[clear] = (id) => {
      awaited.delete(family + id);
      nativeClear(id);
    };
  }

  // A body is read after its request has ended.
  for (const name of ['json', 'text', 'arrayBuffer', 'blob']) {
    const read = Response.prototype[name];
    Response.prototype[name] = function () {
      awaited.add(this);
      return read.call(this).finally(() => {
        awaited.delete(this);
        changedAt = now();
      });
    };
  }

  // What loads when it is scrolled into view loads at once, as it would in a very tall window.
  window.IntersectionObserver = class extends IntersectionObserver {
    constructor(callback, options) {
      super(callback, { ...options, rootMargin: '10000px' });
    }
    observe(target) {
      hasObservers = true;
      super.observe(target);
    }
  };

  const changes = new MutationObserver(() => { changedAt = now(); });
  const watch = (root) => changes.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['href', 'src', 'content'] });
  watch(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (init) {
    const root = attachShadow.call(this, init);
    roots.set(this, root);
    watch(root);
    return root;
  };

  const UNSEEN = /^(script|style|noscript|template)$/;
  function letters(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.trim().length;
    if (UNSEEN.test(node.localName)) return 0;
    if (node.localName === 'a' || node.localName === 'frame') return Infinity;
    let count = node.localName === 'img' || node.localName === 'iframe' ? 1 : 0;
    for (const child of childrenOf(node)) if ((count += letters(child)) > 40) break;
    return count;
  }
  const childrenOf = (node) => [...((roots.get(node) ?? node.shadowRoot)?.childNodes ?? []), ...node.childNodes];

  // Shadow trees are no part of outerHTML, so they are copied in among their hosts' children.
  function flattened(node, inert) {
    const copy = inert.importNode(node, false);
    for (const child of childrenOf(node)) if (child.localName !== 'noscript') copy.appendChild(flattened(child, inert));
    return copy;
  }

  Object.defineProperty(window, '${WATCH}', { value: {
    async settled(patienceMs) {
      const began = (changedAt = now());
      while (now() - began < patienceMs) {
        await new Promise((resolve) => later(resolve, ${QUIET_MS}));
        if (hasObservers) {
          hasObservers = false;
          await new Promise((resolve) => { nextFrame(resolve); later(resolve, 1000); });
          changedAt = now();
        }
        // A framework may work through many tasks before it touches the document. The lowest priority runs after them all.
        const askedAt = now();
        await new Promise((resolve) => { whenIdle(resolve, { priority: 'background' }); later(resolve, ${PATIENCE_MS}); });
        const isStill = awaited.size === 0 && askedAt - changedAt >= ${QUIET_MS} - 1;
        if (isStill && document.readyState !== 'loading' && document.body && letters(document.body) > 0) return;
      }
    },
    finish(keepsStorage) {
      isFinished = true;
      changes.disconnect();
      // Each page is rendered as for a first visit.
      if (!keepsStorage) try { localStorage.clear(); sessionStorage.clear(); } catch {}
      // The copy goes out as UTF-8, but a link's query is sent in the page's own charset.
      if (document.characterSet !== 'UTF-8')
        for (const link of document.links) if (/\?.*[^\0-\x7f]/.test(link.getAttribute('href'))) link.href = link.href;
      const root = document.documentElement;
      const whole = root && roots.size > 0 ? flattened(root, document.implementation.createHTMLDocument()) : root;
      const count = document.body ? letters(document.body) : 0;
      return { url: location.href, type: document.contentType, html: whole?.outerHTML ?? '', isBlank: count === 0, isBare: count <= 40 };
    },
  } });
})()`;
