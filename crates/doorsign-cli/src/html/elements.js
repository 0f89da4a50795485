const data = JSON.parse(document.getElementById('data').textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString('en');

// Children that are strings become text nodes, so nothing from a site is ever parsed as markup.
function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child != null));
  return element;
}

const tag = (kind, text = kind) => el('span', { className: `tag ${kind}` }, text);
const figure = (value, ...label) => el('div', {}, el('b', {}, number(value)), el('span', { className: 'soft' }, label));
const swatch = (colour) => el('span', { className: 'key', style: `background: var(--s${colour})` });

// A table that sorts by any column and draws a page of rows at a time, so that it stays quick with any number.
function sortableTable(host, columns) {
  const PAGE = 200;
  let rows = [];
  let shown = 0;
  let order = null;
  const body = el('tbody');
  const more = el('button', { onclick: () => draw(shown + PAGE) });
  const heads = columns.map((column) => el('th', { className: column.className ?? '' },
    el('button', { onclick: () => sortBy(column) }, column.name)));
  host.append(el('div', { className: 'scroll' }, el('table', {}, el('thead', {}, el('tr', {}, heads)), body)), el('p', {}, more));

  function draw(count) {
    shown = Math.min(count, rows.length);
    const cell = (row) => (column) => el('td', { className: column.className ?? '' }, (column.show ?? column.value)(row));
    body.replaceChildren(...rows.slice(0, shown).map((row) => el('tr', {}, columns.map(cell(row)))));
    more.hidden = shown === rows.length;
    more.textContent = `Show more (${number(rows.length - shown)} left)`;
  }
  function show(all) {
    const compare = (a, b) => (a < b ? -order.sign : a > b ? order.sign : 0);
    rows = order ? all.toSorted((a, b) => compare(order.column.value(a), order.column.value(b))) : all;
    draw(PAGE);
  }
  function sortBy(column) {
    order = { column, sign: order?.column === column ? -order.sign : 1 };
    heads.forEach((head, at) => { head.ariaSort = columns[at] === column ? (order.sign > 0 ? 'ascending' : 'descending') : null; });
    show(rows);
  }
  return show;
}
