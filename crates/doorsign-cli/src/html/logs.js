const [{ requests, robots, periods: [start, step], remarks }, hasRules, isVerified] = data;
const sum = (list) => list.reduce((total, value) => total + value, 0);
const length = robots[0]?.timeline.length ?? 0;
const when = (period) => new Date((start + period * step) * 1000).toISOString().slice(0, step < 86400 ? 16 : 10).replace('T', ' ');
const unit = step < 3600 ? `${step / 60} min` : step < 86400 ? `${step / 3600} h` : `${step / 86400} d`;

byId('period').textContent = length ? `${when(0)} to ${when(length)}, UTC` : 'No robot was seen.';
byId('remarks').append(...remarks.map((remark) => el('p', { className: 'banner warning', style: 'overflow-wrap: anywhere' }, remark)));
byId('figures').append(...[
  figure(requests, 'requests'),
  figure(sum(robots.map((robot) => robot.requests)), 'by robots'),
  figure(robots.length, 'robots'),
  hasRules && figure(sum(robots.map((robot) => robot.violations)), tag('error', 'violations')),
  isVerified && figure(sum(robots.map((robot) => robot.impostor_requests)), tag('warning', 'by impostors')),
].filter(Boolean));

const everyPeriod = (value) => Array.from({ length }, (_, period) => value(period));
const rest = { bot: 'others', timeline: everyPeriod((period) => sum(robots.slice(5).map((robot) => robot.timeline[period]))) };
const series = [...robots.slice(0, 5), ...(robots.length > 5 ? [rest] : [])];
const highest = Math.max(1, ...everyPeriod((period) => sum(series.map((robot) => robot.timeline[period]))));
byId('chart-heading').textContent = `Requests every ${unit}, at most ${number(highest)}`;
byId('legend').append(...series.map((robot, at) => el('span', {}, swatch(at), robot.bot)));
byId('chart').append(...everyPeriod((period) => el('div', {
  title: [when(period), ...series.map((robot) => `${robot.bot}: ${number(robot.timeline[period])}`)].join('\n'),
  style: 'flex: 1; display: flex; flex-direction: column-reverse',
}, series.map((robot, at) => el('span', { style: `height: ${(100 * robot.timeline[period]) / highest}%; background: var(--s${at})` })))));
if (length) byId('axis').append(el('span', {}, when(0)), el('span', {}, when(length - 1)));

const counted = (name, value) => ({ name, value, show: (row) => number(value(row)), className: 'number' });
function sparkline({ timeline }) {
  const top = Math.max(1, ...timeline);
  return el('div', { style: 'display: flex; align-items: end; width: 8rem; height: 1.3rem', ariaHidden: 'true' },
    timeline.map((count) => el('span', { style: `flex: 1; height: ${(100 * count) / top}%; background: var(--s3)` })));
}
sortableTable(byId('robots'), [
  { name: 'Robot', value: (robot) => robot.bot },
  { name: 'Purpose', value: (robot) => robot.purpose ?? (robot.known ? '' : 'likely robot') },
  counted('Requests', (robot) => robot.requests),
  { name: 'Over time', value: (robot) => robot.last ?? '', show: sparkline },
  ...(hasRules ? [counted('Violations', (robot) => robot.violations), counted('Too soon', (robot) => robot.delay_breaches)] : []),
  ...(isVerified ? [counted('Genuine', (robot) => robot.genuine_requests), counted('Impostors', (robot) => robot.impostor_requests)] : []),
  counted('kB sent', (robot) => Math.round(robot.bytes / 1000)),
  counted('Peak/min', (robot) => robot.peak_per_minute),
  { name: 'robots.txt', value: (robot) => (robot.robots_txt_requests ? 'asked' : 'never') },
  { name: 'Top path', value: (robot) => robot.top_paths[0]?.[0] ?? '', className: 'mono' },
])(robots);

const broken = robots.flatMap((robot) => robot.rules.map((rule) => ({ ...rule, robot })));
byId('rules').hidden = !broken.length;
sortableTable(byId('rules'), [
  { name: 'Robot', value: (row) => row.robot.bot },
  { name: 'Rule', value: (row) => row.line, show: (row) => `${row.line ?? ''}: ${row.rule}`, className: 'mono' },
  counted('Requests', (row) => row.requests),
  counted('% of its traffic', (row) => Math.round((100 * row.requests) / row.robot.requests)),
  { name: 'First examples', value: (row) => row.examples[0].time, className: 'mono',
    show: (row) => row.examples.map((example) => el('div', {}, `${example.time} ${example.path}`)) },
])(broken);
