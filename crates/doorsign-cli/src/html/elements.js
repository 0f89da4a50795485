// What the scripts of all pages share. It is placed before each page's own script.

const data = JSON.parse(document.getElementById('data').textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString('en');
const sum = (values) => values.reduce((total, value) => total + value, 0);

// Children that are strings become text nodes, so nothing from a site is ever parsed as markup.
function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child != null));
  return element;
}

function tag(kind, text = kind) {
  return el('span', { className: `tag ${kind}` }, text);
}

// A large number over its label.
function figure(value, ...label) {
  return el('div', {}, el('b', {}, number(value)), el('span', { className: 'soft' }, label));
}

// The colour of a chart's series, for its legend.
function swatch(colour) {
  return el('span', { className: 'key', style: `background: var(--s${colour})` });
}

function compareValues(one, other) {
  if (one < other) return -1;
  if (one > other) return 1;
  return 0;
}

// Adds a table to `host`, and gives a function that sets its rows. The table sorts by any column, and draws a page of
// rows at a time so that it stays quick with any number.
//
// A column has a `name` and a `value(row)` to sort by. It may have a `show(row)` for its cells, and a `className`.
function sortableTable(host, columns) {
  const ROWS_PER_PAGE = 200;
  let rows = [];
  let shownCount = 0;
  let sortColumn = null;
  let isAscending = true;

  const headers = new Map();
  for (const column of columns) {
    const button = el('button', { onclick: () => sortBy(column) }, column.name);
    headers.set(column, el('th', { className: column.className ?? '' }, button));
  }
  const body = el('tbody');
  const table = el('table', {}, el('thead', {}, el('tr', {}, [...headers.values()])), body);
  const moreButton = el('button', { onclick: () => draw(shownCount + ROWS_PER_PAGE) });
  host.append(el('div', { className: 'scroll' }, table), el('p', {}, moreButton));

  function tableRow(row) {
    const cells = columns.map((column) => {
      const content = column.show ? column.show(row) : column.value(row);
      return el('td', { className: column.className ?? '' }, content);
    });
    return el('tr', {}, cells);
  }

  function draw(count) {
    shownCount = Math.min(count, rows.length);
    body.replaceChildren(...rows.slice(0, shownCount).map(tableRow));
    moreButton.hidden = shownCount === rows.length;
    moreButton.textContent = `Show more (${number(rows.length - shownCount)} left)`;
  }

  function compareRows(one, other) {
    const order = compareValues(sortColumn.value(one), sortColumn.value(other));
    return isAscending ? order : -order;
  }

  function setRows(newRows) {
    rows = sortColumn ? newRows.toSorted(compareRows) : newRows;
    draw(ROWS_PER_PAGE);
  }

  // A second click on a column turns its order round.
  function sortBy(column) {
    isAscending = column !== sortColumn || !isAscending;
    sortColumn = column;
    for (const header of headers.values()) {
      header.ariaSort = null;
    }
    headers.get(column).ariaSort = isAscending ? 'ascending' : 'descending';
    setRows(rows);
  }

  return setRows;
}
