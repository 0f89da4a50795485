// The report of `doorsign logs --html`. Each robot's timeline counts its requests in intervals of `data.step` seconds.

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;
// The busiest robots have a colour each in the chart, and the rest share one.
const CHARTED_ROBOTS = 5;

const robots = data.robots;
const intervalCount = robots[0]?.timeline.length ?? 0;

function startOf(interval) {
  const seconds = data.start + interval * data.step;
  const [date, time] = new Date(seconds * 1000).toISOString().split('T');
  return data.step < DAY ? `${date} ${time.slice(0, 'HH:MM'.length)}` : date;
}

function intervalLength() {
  if (data.step < HOUR) return `${data.step / MINUTE} min`;
  if (data.step < DAY) return `${data.step / HOUR} h`;
  return `${data.step / DAY} d`;
}

function totalOf(field) {
  return sum(robots.map((robot) => robot[field]));
}

function drawSummary() {
  const period = `${startOf(0)} to ${startOf(intervalCount)}, UTC`;
  byId('period').textContent = intervalCount ? period : 'No robot was seen.';
  for (const remark of data.remarks) {
    byId('remarks').append(el('p', { className: 'banner warning', style: 'overflow-wrap: anywhere' }, remark));
  }

  const figures = byId('figures');
  figures.append(figure(data.requests, 'requests'));
  figures.append(figure(totalOf('requests'), 'by robots'));
  figures.append(figure(robots.length, 'robots'));
  if (data.has_rules) {
    figures.append(figure(totalOf('violations'), tag('error', 'violations')));
  }
  if (data.is_verified) {
    figures.append(figure(totalOf('impostor_requests'), tag('warning', 'by impostors')));
  }
}

// Adds up the timelines of several robots.
function combinedTimeline(someRobots) {
  return Array.from({ length: intervalCount }, (_, interval) => sum(someRobots.map((robot) => robot.timeline[interval])));
}

function stackedBar(series, interval, highest) {
  const titleLines = [startOf(interval)];
  const parts = [];
  for (const [colour, robot] of series.entries()) {
    const requests = robot.timeline[interval];
    titleLines.push(`${robot.bot}: ${number(requests)}`);
    parts.push(el('span', { style: `height: ${(100 * requests) / highest}%; background: var(--s${colour})` }));
  }
  const style = 'flex: 1; display: flex; flex-direction: column-reverse';
  return el('div', { title: titleLines.join('\n'), style }, parts);
}

function drawChart() {
  const series = robots.slice(0, CHARTED_ROBOTS);
  if (robots.length > CHARTED_ROBOTS) {
    series.push({ bot: 'others', timeline: combinedTimeline(robots.slice(CHARTED_ROBOTS)) });
  }
  const highest = Math.max(1, ...combinedTimeline(series));

  byId('chart-heading').textContent = `Requests every ${intervalLength()}, at most ${number(highest)}`;
  for (const [colour, robot] of series.entries()) {
    byId('legend').append(el('span', {}, swatch(colour), robot.bot));
  }
  for (let interval = 0; interval < intervalCount; interval++) {
    byId('chart').append(stackedBar(series, interval, highest));
  }
  if (intervalCount) {
    byId('axis').append(el('span', {}, startOf(0)), el('span', {}, startOf(intervalCount - 1)));
  }
}

function numberColumn(name, value) {
  return { name, value, show: (row) => number(value(row)), className: 'number' };
}

function sparkline(robot) {
  const highest = Math.max(1, ...robot.timeline);
  const bars = robot.timeline.map((requests) => {
    return el('span', { style: `flex: 1; height: ${(100 * requests) / highest}%; background: var(--s3)` });
  });
  return el('div', { style: 'display: flex; align-items: end; width: 8rem; height: 1.3rem', ariaHidden: 'true' }, bars);
}

function topPath(robot) {
  const [path] = robot.top_paths[0] ?? [''];
  return path;
}

function drawRobots() {
  const columns = [
    { name: 'Robot', value: (robot) => robot.bot },
    { name: 'Purpose', value: (robot) => robot.purpose ?? (robot.known ? '' : 'likely robot') },
    numberColumn('Requests', (robot) => robot.requests),
    { name: 'Over time', value: (robot) => robot.last ?? '', show: sparkline },
  ];
  if (data.has_rules) {
    columns.push(numberColumn('Violations', (robot) => robot.violations));
    columns.push(numberColumn('Too soon', (robot) => robot.delay_breaches));
  }
  if (data.is_verified) {
    columns.push(numberColumn('Genuine', (robot) => robot.genuine_requests));
    columns.push(numberColumn('Impostors', (robot) => robot.impostor_requests));
  }
  columns.push(
    numberColumn('kB sent', (robot) => Math.round(robot.bytes / 1000)),
    numberColumn('Peak/min', (robot) => robot.peak_per_minute),
    { name: 'robots.txt', value: (robot) => (robot.robots_txt_requests ? 'asked' : 'never') },
    { name: 'Top path', value: topPath, className: 'mono' },
  );
  const setRows = sortableTable(byId('robots'), columns);
  setRows(robots);
}

function exampleLines(row) {
  return row.examples.map((example) => el('div', {}, `${example.time} ${example.path}`));
}

function drawBrokenRules() {
  const rows = robots.flatMap((robot) => robot.rules.map((rule) => ({ ...rule, robot })));
  byId('rules').hidden = rows.length === 0;
  const setRows = sortableTable(byId('rules'), [
    { name: 'Robot', value: (row) => row.robot.bot },
    { name: 'Rule', value: (row) => row.line, show: (row) => `${row.line ?? ''}: ${row.rule}`, className: 'mono' },
    numberColumn('Requests', (row) => row.requests),
    numberColumn('% of its traffic', (row) => Math.round((100 * row.requests) / row.robot.requests)),
    { name: 'First examples', value: (row) => row.examples[0].time, show: exampleLines, className: 'mono' },
  ]);
  setRows(rows);
}

drawSummary();
drawChart();
drawRobots();
drawBrokenRules();
