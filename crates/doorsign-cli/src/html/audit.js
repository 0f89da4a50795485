const STANDINGS = ['indexable', 'noindex', 'blocked', 'redirecting', 'broken', 'not fetched'];
const SEVERITIES = ['error', 'warning', 'note'];
const total = (section) => section.counts.reduce((sum, count) => sum + count, 0);
const origin = data.site.split('/').slice(0, 3).join('/');
const short = (text) => text.replaceAll(`${origin}/`, '/');

byId('site').textContent = `Audit of ${data.site}`;
byId('judged').textContent = `${number(total(data.sections))} URLs, judged for ${data.agent}`;
byId('incomplete').hidden = !data.incomplete;
byId('incomplete').textContent = `This audit is incomplete, so it may miss problems and cannot look for orphan pages: ${data.incomplete}.`;
byId('problems').hidden = !data.groups.length;
byId('problems').append(...data.groups.map((group) => el('p', { style: 'overflow-wrap: anywhere' },
  tag(group.severity), ' ', el('b', {}, short(group.problem)), ` (${group.code})`, el('br'), el('span', { className: 'soft' }, `Help: ${group.help}`))));
byId('figures').append(
  ...SEVERITIES.map((severity) => figure(data.findings.filter((f) => f.severity === severity).length, tag(severity, `${severity}s`))),
  ...STANDINGS.flatMap((name, at) => (at < 3 || data.sections.counts[at] ? [figure(data.sections.counts[at], swatch(at), name)] : [])));

// Halves the list by weight and the box along its longer side, which keeps tiles near to square.
function tiles(sections, x, y, width, height, aspect) {
  if (sections.length < 2) return sections.map((section) => ({ section, x, y, width, height }));
  const whole = sections.reduce((sum, section) => sum + total(section), 0);
  let cut = 1;
  let weight = total(sections[0]);
  while (cut < sections.length - 1 && weight + total(sections[cut]) / 2 < whole / 2) weight += total(sections[cut++]);
  const [first, second, share] = [sections.slice(0, cut), sections.slice(cut), weight / whole];
  return width * aspect > height
    ? [...tiles(first, x, y, width * share, height, aspect), ...tiles(second, x + width * share, y, width * (1 - share), height, aspect)]
    : [...tiles(first, x, y, width, height * share, aspect), ...tiles(second, x, y + height * share, width, height * (1 - share), aspect)];
}

function drawMap(trail) {
  const [current, map] = [trail.at(-1), byId('map')];
  byId('folder').textContent = `Folders in ${current.name}`;
  Object.assign(byId('up'), { hidden: trail.length === 1, onclick: () => drawMap(trail.slice(0, -1)) });
  const sections = current.children.toSorted((a, b) => total(b) - total(a));
  map.replaceChildren(...tiles(sections, 0, 0, 100, 100, map.clientWidth / map.clientHeight).map(({ section, x, y, width, height }) => {
    const title = `${section.name}: ${section.counts.flatMap((count, at) => (count ? [`${number(count)} ${STANDINGS[at]}`] : [])).join(', ')}`;
    const style = `left: ${x}%; top: ${y}%; width: ${width}%; height: ${height}%; cursor: ${section.children.length ? 'zoom-in' : 'default'}`;
    const onclick = () => { if (section.children.length) { drawMap([...trail, section]); byId('up').focus(); } };
    const stripes = section.counts.map((count, at) => el('span', { style: `flex: ${count}; background: var(--s${at})` }));
    return el('button', { title, ariaLabel: title, style, onclick }, stripes, el('span', {}, `${section.name} · ${number(total(section))}`));
  }));
}
drawMap([data.sections]);

function share(open, all) {
  if (open === all) return tag('allowed', 'all');
  return open ? tag('partly', `${Math.min(99, Math.max(1, Math.round((100 * open) / all)))}%`) : tag('denied', 'none');
}
byId('grid').append(
  el('tr', {}, ['Folder', ...data.grid.robots].map((name) => el('th', { scope: 'col' }, name === '*' ? 'others' : name))),
  ...data.grid.rows.map(([name, all, open]) => el('tr', {},
    el('td', { style: 'overflow-wrap: anywhere; min-width: 7rem' }, name), open.map((count) => el('td', {}, share(count, all))))));

const link = (f) => el('a', /^https?:\/\//.test(f.url) ? { href: f.url, rel: 'noreferrer' } : {}, short(f.url) + (f.line ? `:${f.line}` : ''));
const showFindings = sortableTable(byId('findings'), [
  { name: 'Severity', value: (f) => SEVERITIES.indexOf(f.severity), show: (f) => tag(f.severity) },
  { name: 'Code', value: (f) => f.code, show: (f) => el('span', { style: 'white-space: nowrap' }, f.code) },
  { name: 'URL', value: (f) => f.url, show: link, className: 'mono' },
  { name: 'Problem and remedy', value: (f) => f.message,
    show: (f) => el('div', { style: 'min-width: 16rem; overflow-wrap: anywhere' }, short(f.message), el('div', { className: 'soft' }, f.help)) },
]);
byId('code').append(...[...new Set(data.findings.map((f) => f.code))].map((code) => el('option', {}, code)));

function filter() {
  const [text, severity, code] = ['text', 'severity', 'code'].map((id) => byId(id).value.toLowerCase());
  const matching = data.findings.filter((f) => (!severity || f.severity === severity) && (!code || f.code === code)
    && (!text || `${f.code} ${f.url} ${f.message}`.toLowerCase().includes(text)));
  byId('matching').textContent = `${number(matching.length)} of ${number(data.findings.length)}`;
  showFindings(matching);
}
['text', 'severity', 'code'].forEach((id) => byId(id).addEventListener('input', filter));
filter();
