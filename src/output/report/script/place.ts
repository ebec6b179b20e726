/** The part of the script that keeps the reader's place in the browser's history, for Back and for a reload. */
export const PLACE = `
const folds = () => all('details');
const indexesOf = (items, test) => items.flatMap((item, i) => (test(item) ? i : []));
let timer;

function remember() {
  clearTimeout(timer);
  const [ticked, open] = [indexesOf(ticks, ({ checked }) => checked), indexesOf(folds(), (fold) => fold.open)];
  history.replaceState({ report: facts.id, search: search.value, fate: fate.value, kind: kind.value, limit, ticked, open, top: scrollY }, '');
}

async function recall(state) {
  [search.value, fate.value, kind.value] = [state.search, state.fate, state.kind];
  show(state.limit);
  ticks.forEach((tick, i) => (tick.checked = state.ticked.includes(i)));
  choose();
  folds().forEach((fold, i) => (fold.open = state.open.includes(i)));
  // A fold that opens is filled a moment later.
  await new Promise((resolve) => setTimeout(resolve));
  scrollTo(0, state.top);
}

// Safari allows a hundred changes of the history in half a minute.
for (const name of ['input', 'scroll', 'toggle', 'click']) {
  document.addEventListener(name, () => {
    clearTimeout(timer);
    timer = setTimeout(remember, 350);
  }, true);
}

document.addEventListener('click', (event) => {
  const anchor = event.target.closest('a[href]');
  if (!anchor) return;
  remember();
  const href = anchor.getAttribute('href');
  if (href[0] !== '#' || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, '', href);
  if (anchor.dataset.show !== undefined) {
    [search.value, fate.value, kind.value] = ['', anchor.dataset.show, anchor.dataset.kind ?? ''];
    show();
  }
  const place = Object.assign(byId(href.slice(1)), { tabIndex: -1 });
  place.scrollIntoView();
  place.focus({ preventScroll: true });
  remember();
});

addEventListener('beforeunload', remember);
addEventListener('popstate', ({ state }) => {
  clearTimeout(timer);
  if (state?.report === facts.id) recall(state);
});
history.scrollRestoration = 'manual';
// The next night's report has other kinds and rows in the same places.
if (history.state?.report === facts.id) await recall(history.state);
else show();
`;
