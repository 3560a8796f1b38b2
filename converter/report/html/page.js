/* Search, sorting and links in the web page, which can be read without them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

'use strict';

const searchBox = document.querySelector('nav input');

/* Hide the rows, functions and files that lack any word that is sought.  */
function search() {
  const words = searchBox.value.toLowerCase().split(/\s+/);
  for (const box of document.querySelectorAll('body > .scroll'))
    box.classList.add('whole');
  for (const item of document.querySelectorAll(
         'body > .scroll tbody tr, summary')) {
    const isRow = item.tagName === 'TR';
    const text = Array.from(isRow ? item.cells : [item],
                            part => part.textContent).join(' ').toLowerCase();
    (isRow ? item : item.parentNode).hidden
      = !words.every(word => text.includes(word));
  }
}

/* Sort by the column of HEADING: names rising and numbers falling at first.  */
function sort(heading) {
  const isText = heading.classList.contains('name');
  const before = heading.getAttribute('aria-sort');
  const rises = before ? before === 'descending' : isText;
  for (const other of heading.parentNode.cells)
    other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', rises ? 'ascending' : 'descending');

  const compareTexts = new Intl.Collator('en', { numeric: true }).compare;
  const compare = (a, b) => (!isText && parseFloat(a) - parseFloat(b))
                            || compareTexts(a, b);
  const body = heading.closest('table').tBodies[0];
  const items = Array.from(body.rows, row => (
    { row, key: row.cells[heading.cellIndex].textContent }));
  items.sort((a, b) => (rises ? 1 : -1) * compare(a.key, b.key));
  body.append(...items.map(item => item.row));
}

/* Parse what DETAILS holds, if that has been deferred.  */
function fill(details) {
  const deferred = details.querySelector('noscript');
  if (deferred)
    deferred.outerHTML = deferred.textContent;
}

/* Show the function "#nN", or the line "#fN-LINE" of the file "fN".  */
function reveal(hash) {
  const details = document.getElementById(hash.slice(1).split('-')[0]);
  if (!details || details.tagName !== 'DETAILS')
    return;
  fill(details);
  details.hidden = false;
  details.open = true;
  (document.getElementById(hash.slice(1)) || details).scrollIntoView();
}

searchBox.hidden = false;
searchBox.addEventListener('input', search);
document.addEventListener('click', event => {
  const heading = event.target.closest('th');
  const link = event.target.closest('a[href]');
  if (heading)
    sort(heading);
  else if (link)
    reveal(link.hash);
});
document.addEventListener('scroll', event => {
  if (event.target.className === 'scroll')
    event.target.classList.add('whole');
}, true);
document.addEventListener('toggle', event => fill(event.target), true);
addEventListener('hashchange', () => reveal(location.hash));
reveal(location.hash);
