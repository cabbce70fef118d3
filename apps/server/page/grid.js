// The cards on show, the selection among them, and the cursor.
import {button, byId, element, percent, redraw} from './dom.js';
import {placeOf, tinted} from './names.js';
import {announce, call, classNames} from './server.js';

export const grid = {
  /** What the server says of each picture, with its `node`, its `section` and whether it is `selected`. */
  cards: [],
  cursor: null,
  /** Set by the view: whether a labelled card shows a guess that differs, and whether guesses stay as first shown. */
  showsDoubt: false,
  keepsGuesses: false,
  /** Set by the commands. */
  onAccept: null,
  onEnlarge: null,
};

const pending = new Map();
export const isPending = card => pending.get(card.id) > 0;
export const isOpen = card => card.usable && !card.label && !card.skipped && !isPending(card);
/** A random picture measures the error, so its guess is hidden: an answer that merely agrees would prove nothing. */
export const offersGuess = card => card.usable && card.guess !== '' && !card.isTest &&
  (card.label ? grid.showsDoubt && card.guess !== card.label && !card.confirmed : !card.skipped);

/** Marks the cards that have been on the screen. */
const watcher = new IntersectionObserver(entries => {
  for (const {target, isIntersecting} of entries) target.wasSeen = target.wasSeen || isIntersecting;
}, {threshold: 0.6});

const chipName = text => element('span', {className: 'name', title: text}, text);
const plainChip = text => element('div', {className: 'chip plain'}, chipName(text));

function chips(card) {
  if (isPending(card)) return [plainChip('Saving…')];
  if (!card.usable) return [plainChip('Missing or unreadable')];
  const shown = [];
  if (card.label) shown.push(tinted(element('div', {className: 'chip label'}, chipName(card.label), '✓'), card.label));
  if (offersGuess(card)) {
    const guess = element('button', {className: 'chip guess', tabIndex: -1}, chipName(`${card.guess}?`),
      element('span', {className: 'figure'}, percent(card.confidence)));
    guess.onclick = () => grid.onAccept(card);
    shown.push(tinted(guess, card.guess));
  }
  return shown.length > 0 ? shown : [plainChip(card.skipped ? 'Skipped' : card.name.split('/').pop())];
}

function draw() {
  for (const card of grid.cards) {
    card.node.setAttribute('aria-selected', card.selected);
    card.node.tabIndex = card === grid.cursor ? 0 : -1;
    card.node.classList.toggle('is-cursor', card === grid.cursor);
    card.node.classList.toggle('is-skipped', card.skipped);
    card.node.classList.toggle('is-gone', !card.usable);
    const facts = [card.label, card.guess, card.confidence, card.skipped, card.usable, card.confirmed, isPending(card),
      placeOf(card.label), placeOf(card.guess)];
    redraw(card.node.lastChild, facts, () => chips(card));
  }
  announce();
}

function clicked(card, event) {
  if (event.target.closest('button')) return;
  if (event.shiftKey && grid.cursor) {
    const ends = [grid.cards.indexOf(grid.cursor), grid.cards.indexOf(card)];
    select(grid.cards.slice(Math.min(...ends), Math.max(...ends) + 1));
  } else {
    card.selected = !card.selected;
  }
  moveTo(card);
}

function cardNode(card) {
  const zoom = Object.assign(button('Enlarge', () => grid.onEnlarge(card), 'zoom'), {tabIndex: -1});
  const node = element('div', {className: 'card', title: card.name},
    element('img', {loading: 'lazy', draggable: false, alt: card.name, src: `thumbnail/${card.id}`}),
    element('span', {className: 'tick'}), zoom, element('div', {className: 'caption'}));
  if (card.tag) zoom.before(element('span', {className: 'tag'}, card.tag));
  node.setAttribute('role', 'option');
  node.dataset.id = card.id;
  node.onclick = event => clicked(card, event);
  node.firstChild.ondblclick = () => grid.onEnlarge(card);
  watcher.observe(node);
  return node;
}

/** Each section has `cards`, and may have a `head`, which makes it a group. */
export function showSections(sections) {
  watcher.disconnect();
  grid.cards = sections.flatMap(section => section.cards.map(
    card => Object.assign(card, {section, selected: false, node: cardNode(card)})));
  byId('sections').replaceChildren(...sections.map(section => {
    const list = element('div', {className: 'grid'}, ...section.cards.map(card => card.node));
    Object.assign(list, {role: 'listbox', ariaMultiSelectable: 'true', ariaLabel: 'Pictures'});
    return section.head ? element('section', {className: 'group'}, section.head, list) : list;
  }));
  grid.cursor = grid.cards.find(isOpen) || grid.cards[0] || null;
  draw();
}

let asked = 0;
let answered = 0;

export async function refreshCards() {
  const cards = grid.cards;
  const turn = ++asked;
  const answers = await call('cards', {ids: cards.map(card => card.id)});
  if (cards !== grid.cards || turn < answered) return;
  answered = turn;
  answers.forEach((fresh, i) => {
    const {guess, confidence} = grid.keepsGuesses && classNames().includes(cards[i].guess) ? cards[i] : fresh;
    Object.assign(cards[i], fresh, {guess, confidence});
  });
  draw();
}

export function markPending(ids, change) {
  ids.forEach(id => pending.set(id, (pending.get(id) || 0) + change));
  draw();
}

export function select(cards, selected = true) {
  cards.forEach(card => Object.assign(card, {selected}));
  draw();
}

export const selection = () => grid.cards.filter(card => card.selected);

/** What a command acts on. */
export const targets = () => selection().length > 0 ? selection() : grid.cards.filter(card => card === grid.cursor);

export function moveTo(card) {
  grid.cursor = card;
  draw();
  if (document.querySelector('dialog[open]')) return;
  card.node.focus({preventScroll: true});
  card.node.scrollIntoView({block: 'nearest'});
}

/** After a command on `cards`: on to the next that is still open. */
export function moveOn(cards) {
  const after = grid.cards.slice(grid.cards.indexOf(cards[cards.length - 1]) + 1);
  select(grid.cards, false);
  moveTo(after.find(isOpen) || grid.cards.find(isOpen) || after[0] || grid.cursor);
}

/** The card beside the cursor, or the nearest in the row above or below. */
export function neighbour(right, down) {
  const at = grid.cards.indexOf(grid.cursor);
  if (down === 0) return grid.cards[at + right] || grid.cursor;
  const from = grid.cursor.node.getBoundingClientRect();
  const onward = down > 0 ? grid.cards.slice(at) : grid.cards.slice(0, at).reverse();
  const box = card => card.node.getBoundingClientRect();
  return onward.find(card => box(card).top !== from.top && box(card).left === from.left) ||
    onward.find(card => box(card).top !== from.top) || grid.cursor;
}
