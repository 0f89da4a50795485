// The report of `doorsign audit --html`. A section is a folder of the site, with counts of its URLs and its children.

// What a URL can be to the robot. `field` is its name in a section's counts.
const STANDINGS = [
  { field: 'indexable', label: 'indexable', colour: 0, isAlwaysShown: true },
  { field: 'noindex', label: 'noindex', colour: 1, isAlwaysShown: true },
  { field: 'blocked', label: 'blocked', colour: 2, isAlwaysShown: true },
  { field: 'redirecting', label: 'redirecting', colour: 3 },
  { field: 'broken', label: 'broken', colour: 4 },
  { field: 'not_fetched', label: 'not fetched', colour: 5 },
];
const SEVERITIES = ['error', 'warning', 'note'];
const WRAPS = 'overflow-wrap: anywhere';

// The scheme, host and port are all that comes before the third slash.
const origin = data.site.split('/').slice(0, 3).join('/');

// The site's own URLs are shown as paths.
function shorten(text) {
  return text.replaceAll(`${origin}/`, '/');
}

function urlCount(section) {
  return sum(Object.values(section.counts));
}

function drawSummary() {
  byId('site').textContent = `Audit of ${data.site}`;
  byId('judged').textContent = `${number(urlCount(data.sections))} URLs, judged for ${data.agent}`;
  byId('incomplete').hidden = !data.incomplete;
  byId('incomplete').textContent =
    `This audit is incomplete, so it may miss problems and cannot look for orphan pages: ${data.incomplete}.`;

  for (const severity of SEVERITIES) {
    const findings = data.findings.filter((finding) => finding.severity === severity);
    byId('figures').append(figure(findings.length, tag(severity, `${severity}s`)));
  }
  for (const standing of STANDINGS) {
    const count = data.sections.counts[standing.field];
    if (count > 0 || standing.isAlwaysShown) {
      byId('figures').append(figure(count, swatch(standing.colour), standing.label));
    }
  }
}

function drawProblems() {
  byId('problems').hidden = data.groups.length === 0;
  for (const group of data.groups) {
    const heading = [tag(group.severity), ' ', el('b', {}, shorten(group.problem)), ` (${group.code})`];
    const help = el('span', { className: 'soft' }, `Help: ${group.help}`);
    byId('problems').append(el('p', { style: WRAPS }, heading, el('br'), help));
  }
}

// How many of the sections, which come largest first, make up about half of their URLs. Each half gets at least one.
function halfwayPoint(sections) {
  const half = sum(sections.map(urlCount)) / 2;
  let taken = 1;
  let takenUrls = urlCount(sections[0]);
  while (taken < sections.length - 1 && takenUrls + urlCount(sections[taken]) / 2 < half) {
    takenUrls += urlCount(sections[taken]);
    taken++;
  }
  return taken;
}

// Lays out a tree map. The list is halved by size and the box along its longer side, which keeps tiles near to square.
// A box is in percent of the map, whose width is `aspect` times its height.
function layOutTiles(sections, box, aspect) {
  if (sections.length < 2) {
    return sections.map((section) => ({ section, box }));
  }
  const cut = halfwayPoint(sections);
  const first = sections.slice(0, cut);
  const second = sections.slice(cut);
  const share = sum(first.map(urlCount)) / sum(sections.map(urlCount));

  const firstBox = { ...box };
  const secondBox = { ...box };
  if (box.width * aspect > box.height) {
    firstBox.width *= share;
    secondBox.width -= firstBox.width;
    secondBox.left += firstBox.width;
  } else {
    firstBox.height *= share;
    secondBox.height -= firstBox.height;
    secondBox.top += firstBox.height;
  }
  return [...layOutTiles(first, firstBox, aspect), ...layOutTiles(second, secondBox, aspect)];
}

function describeSection(section) {
  const present = STANDINGS.filter((standing) => section.counts[standing.field] > 0);
  const counts = present.map((standing) => `${number(section.counts[standing.field])} ${standing.label}`);
  return `${section.name}: ${counts.join(', ')}`;
}

function tileButton(section, box, trail) {
  const hasChildren = section.children.length > 0;
  const title = describeSection(section);
  const cursor = hasChildren ? 'zoom-in' : 'default';
  const style = `left: ${box.left}%; top: ${box.top}%; width: ${box.width}%; height: ${box.height}%; cursor: ${cursor}`;
  const stripes = STANDINGS.map((standing) => {
    return el('span', { style: `flex: ${section.counts[standing.field]}; background: var(--s${standing.colour})` });
  });
  const label = el('span', {}, `${section.name} · ${number(urlCount(section))}`);
  const button = el('button', { title, ariaLabel: title, style }, stripes, label);
  if (hasChildren) {
    button.onclick = () => {
      drawMap([...trail, section]);
      byId('up').focus();
    };
  }
  return button;
}

// `trail` has the sections from the site's root to the one to draw.
function drawMap(trail) {
  const current = trail.at(-1);
  byId('folder').textContent = `Folders in ${current.name}`;
  byId('up').hidden = trail.length === 1;
  byId('up').onclick = () => drawMap(trail.slice(0, -1));

  const map = byId('map');
  const largestFirst = current.children.toSorted((one, other) => urlCount(other) - urlCount(one));
  const wholeMap = { left: 0, top: 0, width: 100, height: 100 };
  const tiles = layOutTiles(largestFirst, wholeMap, map.clientWidth / map.clientHeight);
  map.replaceChildren(...tiles.map((tile) => tileButton(tile.section, tile.box, trail)));
}

function allowedShare(allowed, all) {
  if (allowed === all) return tag('allowed', 'all');
  if (allowed === 0) return tag('denied', 'none');
  // Rounding must not make some look like all or none.
  const percent = Math.round((100 * allowed) / all);
  return tag('partly', `${Math.min(99, Math.max(1, percent))}%`);
}

function drawGrid() {
  const robotNames = data.grid.robots.map((name) => (name === '*' ? 'others' : name));
  const headers = ['Folder', ...robotNames].map((name) => el('th', { scope: 'col' }, name));
  byId('grid').append(el('tr', {}, headers));
  for (const row of data.grid.rows) {
    const folder = el('td', { style: `${WRAPS}; min-width: 7rem` }, row.folder);
    const shares = row.allowed.map((allowed) => el('td', {}, allowedShare(allowed, row.urls)));
    byId('grid').append(el('tr', {}, folder, shares));
  }
}

function codeCell(finding) {
  return el('span', { style: 'white-space: nowrap' }, finding.code);
}

function urlCell(finding) {
  const text = finding.line ? `${shorten(finding.url)}:${finding.line}` : shorten(finding.url);
  // A site could name a javascript: URL, so only web addresses become links.
  const isWebAddress = /^https?:\/\//.test(finding.url);
  return el('a', isWebAddress ? { href: finding.url, rel: 'noreferrer' } : {}, text);
}

function problemCell(finding) {
  const help = el('div', { className: 'soft' }, finding.help);
  return el('div', { style: `min-width: 16rem; ${WRAPS}` }, shorten(finding.message), help);
}

// The findings that pass the three controls above the table.
function matchingFindings() {
  const text = byId('text').value.toLowerCase();
  const severity = byId('severity').value;
  const code = byId('code').value;
  return data.findings.filter((finding) => {
    if (severity && finding.severity !== severity) return false;
    if (code && finding.code !== code) return false;
    return !text || `${finding.code} ${finding.url} ${finding.message}`.toLowerCase().includes(text);
  });
}

function drawFindings() {
  const setRows = sortableTable(byId('findings'), [
    { name: 'Severity', value: (finding) => SEVERITIES.indexOf(finding.severity), show: (finding) => tag(finding.severity) },
    { name: 'Code', value: (finding) => finding.code, show: codeCell },
    { name: 'URL', value: (finding) => finding.url, show: urlCell, className: 'mono' },
    { name: 'Problem and remedy', value: (finding) => finding.message, show: problemCell },
  ]);
  for (const code of new Set(data.findings.map((finding) => finding.code))) {
    byId('code').append(el('option', {}, code));
  }

  function applyFilters() {
    const matching = matchingFindings();
    byId('matching').textContent = `${number(matching.length)} of ${number(data.findings.length)}`;
    setRows(matching);
  }
  for (const id of ['text', 'severity', 'code']) {
    byId(id).addEventListener('input', applyFilters);
  }
  applyFilters();
}

drawSummary();
drawProblems();
drawMap([data.sections]);
drawGrid();
drawFindings();
