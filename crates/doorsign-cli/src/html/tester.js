// The tester's page. The server does all the judging; this script sends it the draft and draws its answers.
// `data`, `byId`, `el`, `tag` and `number` come from elements.js, which runs first.

// This must equal the editor's line height in style.css.
const LINE_HEIGHT = 20;
// Inserting a fix as typed text keeps it on the undo stack, but is too slow for a draft longer than this.
const MAX_UNDOABLE_LENGTH = 20000;
const SEVERITY_RANK = { note: 0, warning: 1, error: 2 };
const EXAMPLE_URLS = ['/', '/admin/users', '/admin/help', '/shop/hats?sort=price'];

const draft = byId('draft');
const state = {
  original: '',
  worstFindingByLine: new Map(),
  highlightedLine: null,
  isJudging: false,
  needsJudging: false,
};

// Talking to the server

async function callApi(name, body) {
  const request = { method: 'POST', body };
  if (!(body instanceof Blob)) {
    request.body = JSON.stringify(body);
    request.headers = { 'Content-Type': 'application/json' };
  }
  const response = await fetch(`/api/${name}`, request);
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

async function showingErrors(action) {
  try {
    await action();
  } catch (error) {
    byId('problem').textContent = error.message;
    byId('problem').hidden = false;
  }
}

// Only one request runs at a time. Whatever is typed in the meantime is judged by the next one.
async function judge() {
  state.needsJudging = true;
  if (state.isJudging) {
    return;
  }
  state.isJudging = true;
  while (state.needsJudging) {
    state.needsJudging = false;
    await showingErrors(judgeOnce);
  }
  state.isJudging = false;
}

async function judgeOnce() {
  const urls = listInField('urls', '\n');
  const agents = listInField('agents', ',');
  const response = await callApi('judge', { robots: draft.value, original: state.original, urls, agents });
  byId('problem').hidden = true;
  drawFindings(response.findings, response.finding_count);
  drawGrid(urls, response.agents, response.verdicts);
  drawChanges(response.changes);
  drawMargin();
}

function listInField(id, separator) {
  const items = byId(id).value.split(separator).map((item) => item.trim());
  return items.filter((item) => item !== '');
}

async function applyFix({ code, line, column }) {
  const { robots } = await callApi('fix', { robots: draft.value, code, line, column });
  const scrollTop = draft.scrollTop;
  draft.focus();
  draft.select();
  const wasTyped = robots.length <= MAX_UNDOABLE_LENGTH && document.execCommand('insertText', false, robots);
  if (!wasTyped) {
    draft.value = robots;
  }
  draft.scrollTop = scrollTop;
  await judge();
}

async function startFrom({ robots }) {
  draft.value = robots;
  // The text is read back because the editor changes line endings, which must not count as an edit.
  state.original = draft.value;
  highlightLine(null);
  await judge();
}

// The editor

// Only the lines in view get a number, so that a file of any length scrolls smoothly.
function drawMargin() {
  const linesAbove = Math.floor(draft.scrollTop / LINE_HEIGHT);
  const linesInView = Math.ceil(draft.clientHeight / LINE_HEIGHT) + 2;
  const lineCount = draft.value.split('\n').length;
  const cells = [];
  for (let line = linesAbove + 1; line <= linesAbove + linesInView; line += 1) {
    cells.push(marginCell(line, lineCount));
  }
  byId('gutter').replaceChildren(...cells);
  byId('gutter').style.top = `${linesAbove * LINE_HEIGHT - draft.scrollTop}px`;

  const highlight = byId('lit');
  highlight.hidden = !state.highlightedLine;
  if (state.highlightedLine) {
    highlight.style.top = `${topOfLine(state.highlightedLine) - draft.scrollTop}px`;
  }
}

function marginCell(line, lineCount) {
  const cell = el('div', {}, line <= lineCount ? String(line) : '');
  const finding = state.worstFindingByLine.get(line);
  if (finding) {
    cell.className = finding.severity;
    cell.title = finding.message;
  }
  return cell;
}

function topOfLine(line) {
  return (line - 1) * LINE_HEIGHT;
}

// Highlights a line and scrolls it into view. Null removes the highlight.
function highlightLine(line) {
  state.highlightedLine = line;
  if (line) {
    const top = topOfLine(line);
    const isAboveView = top < draft.scrollTop;
    const isBelowView = top + 2 * LINE_HEIGHT > draft.scrollTop + draft.clientHeight;
    if (isAboveView || isBelowView) {
      draft.scrollTop = top - draft.clientHeight / 2;
    }
  }
  drawMargin();
}

// Findings

function drawFindings(findings, totalCount) {
  state.worstFindingByLine.clear();
  for (const finding of findings) {
    const worst = state.worstFindingByLine.get(finding.line);
    if (!worst || SEVERITY_RANK[finding.severity] >= SEVERITY_RANK[worst.severity]) {
      state.worstFindingByLine.set(finding.line, finding);
    }
  }
  byId('findings-heading').textContent = findingsHeading(findings.length, totalCount);
  byId('findings').replaceChildren(...findings.map(findingItem));
}

function findingsHeading(listedCount, totalCount) {
  if (totalCount === 0) {
    return 'No findings';
  }
  if (listedCount < totalCount) {
    return `Findings (${listedCount} of ${number(totalCount)})`;
  }
  return `Findings (${number(totalCount)})`;
}

function findingItem(finding) {
  const lineButton = el('button', { className: `tag ${finding.severity}`, title: finding.severity }, `line ${finding.line}`);
  lineButton.addEventListener('click', () => highlightLine(finding.line));
  const help = el('div', { className: 'soft' }, `${finding.code}: ${finding.help}`);
  const item = el('li', {}, lineButton, el('div', {}, finding.message, help));
  if (finding.fix) {
    item.append(fixButton(finding));
  }
  return item;
}

function fixButton(finding) {
  const button = finding.fix === 'safe'
    ? el('button', { title: 'Changes no verdict' }, 'Fix')
    : el('button', { title: 'May change verdicts' }, 'Fix as meant');
  button.addEventListener('click', () => showingErrors(() => applyFix(finding)));
  return button;
}

// Verdicts

function drawGrid(urls, agents, verdictRows) {
  const headings = ['URL', ...agents].map((name) => el('th', { scope: 'col' }, name === '*' ? 'others' : name));
  const rows = urls.map((url, position) => gridRow(url, agents, verdictRows[position]));
  byId('grid').replaceChildren(el('tr', {}, headings), ...rows);
}

function gridRow(url, agents, verdicts) {
  const row = el('tr', {}, el('td', { className: 'mono' }, url));
  if (verdicts) {
    row.append(...verdicts.map((verdict, position) => verdictCell(url, agents[position], verdict)));
  } else {
    row.append(el('td', { colSpan: agents.length, className: 'soft' }, 'This is not a URL or a path; start it with https:// or /'));
  }
  return row;
}

function verdictCell(url, agent, verdict) {
  const word = verdict.allowed ? 'allowed' : 'denied';
  const label = verdict.line ? `${word} · ${verdict.line}` : word;
  function explain() {
    highlightLine(verdict.line);
    byId('why').textContent = `${url} is ${word} for ${agent}: ${verdict.why}`;
  }
  return el('td', {}, el('button', { className: `tag ${word}`, onclick: explain, onfocus: explain }, label));
}

// Changes from the original

function drawChanges(changes) {
  const items = changes.map(changeItem);
  if (items.length === 0) {
    items.push(el('li', { className: 'soft' }, 'Nothing: every URL gets the same verdict.'));
  }
  byId('changes').replaceChildren(...items);
}

function changeItem(change) {
  const description = el('div', {}, el('span', { className: 'mono' }, changeText(change)));
  if (change.is_example) {
    description.append(el('span', { className: 'soft' }, ' (an example)'));
  }
  if (change.agents) {
    description.append(el('div', { className: 'soft' }, `for ${change.agents}`));
  }
  return el('li', {}, changeTag(change), description);
}

function changeText(change) {
  switch (change.kind) {
    case 'verdict':
      return change.url;
    case 'record':
      return `${change.record}: ${change.new ?? change.old}`;
    default:
      return 'The rules are too complex to compare completely, so more may differ.';
  }
}

function changeTag(change) {
  if (change.kind === 'verdict') {
    return change.new ? tag('allowed', 'now allowed') : tag('denied', 'now denied');
  }
  if (change.kind === 'undecided') {
    return tag('warning', 'undecided');
  }
  if (change.old === null) {
    return tag('note', 'added');
  }
  return tag('note', change.new === null ? 'removed' : 'changed');
}

// Events

async function loadSite() {
  const loaded = await callApi('load', { url: byId('site').value });
  await startFrom(loaded);
}

async function openFile() {
  const input = byId('file');
  const opened = await callApi('open', input.files[0]);
  await startFrom(opened);
  // Without this, choosing the same file again would not count as a change.
  input.value = '';
}

function downloadDraft() {
  const file = new Blob([draft.value], { type: 'text/plain' });
  const link = el('a', { href: URL.createObjectURL(file), download: 'robots.txt' });
  link.click();
}

draft.addEventListener('scroll', drawMargin);
draft.addEventListener('input', () => {
  highlightLine(null);
  byId('why').textContent = '';
});
for (const id of ['draft', 'urls', 'agents']) {
  byId(id).addEventListener('input', judge);
}
byId('load').addEventListener('submit', (event) => {
  event.preventDefault();
  showingErrors(loadSite);
});
byId('open').addEventListener('click', () => byId('file').click());
byId('file').addEventListener('change', () => showingErrors(openFile));
byId('download').addEventListener('click', downloadDraft);

byId('urls').value = EXAMPLE_URLS.join('\n');
startFrom(data);
