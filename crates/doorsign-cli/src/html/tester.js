const LINE_HEIGHT = 20;
const draft = byId('draft');
const state = { original: '', marks: new Map(), lit: null, isBusy: false, isStale: false };

async function call(name, body) {
  const options = body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } };
  const response = await fetch(`/api/${name}`, { method: 'POST', ...options });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function reporting(work) {
  try {
    await work();
  } catch (error) {
    Object.assign(byId('problem'), { hidden: false, textContent: error.message });
  }
}

// Only the lines in view get a number, so that a file of any length scrolls smoothly.
function drawMargin() {
  const first = Math.floor(draft.scrollTop / LINE_HEIGHT);
  const lines = draft.value.split('\n').length;
  const row = (_, at) => el('div', state.marks.get(first + at + 1) ?? {}, first + at < lines ? String(first + at + 1) : '');
  byId('gutter').replaceChildren(...Array.from({ length: Math.ceil(draft.clientHeight / LINE_HEIGHT) + 2 }, row));
  byId('gutter').style.top = `${first * LINE_HEIGHT - draft.scrollTop}px`;
  byId('lit').hidden = !state.lit;
  byId('lit').style.top = `${(state.lit - 1) * LINE_HEIGHT - draft.scrollTop}px`;
}

function light(line) {
  state.lit = line;
  const top = (line - 1) * LINE_HEIGHT;
  if (line && (top < draft.scrollTop || top + 2 * LINE_HEIGHT > draft.scrollTop + draft.clientHeight)) draft.scrollTop = top - draft.clientHeight / 2;
  drawMargin();
}

async function fix({ code, line, column }) {
  const { robots } = await call('fix', { robots: draft.value, code, line, column });
  const top = draft.scrollTop;
  draft.focus();
  draft.select();
  // Typing it in keeps the fix on the undo stack, but is slow for a long file.
  if (robots.length > 20000 || !document.execCommand('insertText', false, robots)) draft.value = robots;
  draft.scrollTop = top;
  await judge();
}

function drawFindings({ findings, finding_count: count }) {
  const rank = (finding) => ['note', 'warning', 'error'].indexOf(finding.severity);
  state.marks = new Map(findings.toSorted((a, b) => rank(a) - rank(b)).map((f) => [f.line, { className: f.severity, title: f.message }]));
  byId('findings-heading').textContent = count ? `Findings (${count > findings.length ? `${findings.length} of ` : ''}${number(count)})` : 'No findings';
  byId('findings').replaceChildren(...findings.map((f) => el('li', {},
    el('button', { className: `tag ${f.severity}`, title: f.severity, onclick: () => light(f.line) }, `line ${f.line}`),
    el('div', {}, f.message, el('div', { className: 'soft' }, `${f.code}: ${f.help}`)),
    f.fix && el('button', { title: f.fix === 'safe' ? 'Keeps every verdict' : 'May change verdicts', onclick: () => reporting(() => fix(f)) },
      f.fix === 'safe' ? 'Fix' : 'Fix as meant'))));
}

function drawGrid({ agents, verdicts }, urls) {
  const cell = (url) => (verdict, at) => {
    const word = verdict.allowed ? 'allowed' : 'denied';
    const explain = () => { light(verdict.line); byId('why').textContent = `${url} is ${word} for ${agents[at]}: ${verdict.why}`; };
    return el('td', {}, el('button', { className: `tag ${word}`, onclick: explain, onfocus: explain }, word, verdict.line ? ` · ${verdict.line}` : ''));
  };
  const cells = (url, row) => (row ? row.map(cell(url)) : el('td', { colSpan: agents.length, className: 'soft' }, 'not a URL, or a path that starts with /'));
  byId('grid').replaceChildren(
    el('tr', {}, ['URL', ...agents].map((name) => el('th', { scope: 'col' }, name === '*' ? 'others' : name))),
    ...urls.map((url, at) => el('tr', {}, el('td', { className: 'mono' }, url), cells(url, verdicts[at]))));
}

function drawChanges({ changes }) {
  const item = ({ kind, agents, url, old, new: now, record }) => {
    const [label, text] = {
      verdict: () => [tag(now ? 'allowed' : 'denied', now ? 'now allowed' : 'now denied'), url],
      record: () => [tag('note', old == null ? 'added' : now == null ? 'removed' : 'changed'), `${record}: ${now ?? old}`],
      undecided: () => [tag('warning', 'undecided'), 'The rules are too intricate for a proof; more may differ.'],
    }[kind]();
    return el('li', {}, label, el('div', {}, el('span', { className: 'mono' }, text), kind === 'verdict' ? el('span', { className: 'soft' }, ' (an example)') : null, agents && el('div', { className: 'soft' }, `for ${agents}`)));
  };
  byId('changes').replaceChildren(...(changes.length ? changes.map(item) : [el('li', { className: 'soft' }, 'Nothing: every URL gets the same verdict.')]));
}

// One request at a time; what is typed meanwhile goes in the next.
async function judge() {
  state.isStale = true;
  if (state.isBusy) return;
  state.isBusy = true;
  while (state.isStale) {
    state.isStale = false;
    const list = (id, separator) => byId(id).value.split(separator).map((item) => item.trim()).filter(Boolean);
    const urls = list('urls', '\n');
    await reporting(async () => {
      const answer = await call('judge', { robots: draft.value, original: state.original, urls, agents: list('agents', ',') });
      byId('problem').hidden = true;
      drawFindings(answer);
      drawGrid(answer, urls);
      drawChanges(answer);
      drawMargin();
    });
  }
  state.isBusy = false;
}

function adopt({ robots }) {
  draft.value = robots;
  state.original = draft.value;
  light(null);
  return judge();
}

draft.addEventListener('scroll', drawMargin);
draft.addEventListener('input', () => { light(null); byId('why').textContent = ''; });
['draft', 'urls', 'agents'].forEach((id) => byId(id).addEventListener('input', judge));
byId('load').addEventListener('submit', (event) => {
  event.preventDefault();
  reporting(async () => adopt(await call('load', { url: byId('site').value })));
});
byId('open').addEventListener('click', () => byId('file').click());
byId('file').addEventListener('change', ({ target }) => reporting(async () => {
  await adopt(await call('open', target.files[0]));
  target.value = '';
}));
byId('download').addEventListener('click', () => {
  el('a', { href: URL.createObjectURL(new Blob([draft.value], { type: 'text/plain' })), download: 'robots.txt' }).click();
});
byId('urls').value = '/\n/admin/users\n/admin/help\n/shop/hats?sort=price';
adopt(data);
