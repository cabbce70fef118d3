// What can be done to pictures, by button or by key.
import {byId, onEntry} from './dom.js';
import {edit, edits, undo} from './edits.js';
import {grid, isOpen, moveOn, moveTo, neighbour, offersGuess, select, selection, targets} from './grid.js';
import {call, classNamed, classNames, onChange} from './server.js';
import {enlarge, toggleEnlarged} from './dialogs.js';
import {current, show} from './views.js';

const idsOf = cards => cards.map(card => card.id);

function apply(name, cards, values = {ids: idsOf(cards)}) {
  if (cards.length === 0) return;
  edit(name, values, idsOf(cards));
  moveOn(cards);
}

export function label(cards, labelOf) {
  apply('label', cards, {labels: cards.map(card => ({id: card.id, label: labelOf(card)}))});
}

export const skip = cards => apply('skip', cards.filter(card => !card.label));
const accept = cards => label(cards.filter(offersGuess), card => card.guess);
export const acceptTheRest = () => accept(grid.cards.filter(card => isOpen(card) && card.node.wasSeen));

/** What was undone must be seen, even if its batch has gone by. */
async function undoAndShow() {
  const ids = await undo();
  if (ids.length === 0) return;
  const card = grid.cards.find(one => ids.includes(one.id));
  if (card) {
    moveTo(card);
  } else {
    show('undone', {cards: await call('cards', {ids})});
  }
}

const commands = {
  accept: () => accept(targets()),
  skip: () => skip(targets()),
  confirm: () => apply('confirm', targets().filter(card => card.label && offersGuess(card))),
  clear: () => label(targets().filter(card => card.label || card.skipped), () => ''),
  selectAll: () => select(grid.cards.filter(card => card.section === grid.cursor.section)),
  alike: () => {
    byId('viewer').close();
    show('alike', {card: grid.cursor});
  },
};

const cardKeys = {
  'enter': event => event.shiftKey && current.view.acceptsAll ? acceptTheRest() : commands.accept(),
  's': commands.skip,
  'k': commands.confirm,
  'delete': commands.clear,
  'backspace': commands.clear,
  'a': commands.selectAll,
  'f': commands.alike,
  'e': toggleEnlarged,
  'l': () => {
    byId('viewer').close();
    byId('label-name').focus();
  },
  ' ': () => select([grid.cursor], !grid.cursor.selected),
  'arrowleft': event => step(event, -1, 0),
  'arrowright': event => step(event, 1, 0),
  'arrowup': event => step(event, 0, -1),
  'arrowdown': event => step(event, 0, 1),
};
const pageKeys = {'z': undoAndShow, 'n': () => show('next'), '?': () => byId('help').showModal()};

function step(event, right, down) {
  const card = neighbour(right, down);
  const ends = [grid.cards.indexOf(grid.cursor), grid.cards.indexOf(card)];
  if (event.shiftKey) select(grid.cards.slice(Math.min(...ends), Math.max(...ends) + 1));
  moveTo(card);
}

function actionFor(event) {
  const key = event.key.toLowerCase();
  if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== 'z' && key !== 'a')) return null;
  if (key === 'z' && event.shiftKey) return null; // Elsewhere that is redo, and here it must not undo more.
  if (pageKeys[key] || !grid.cursor) return pageKeys[key];
  // By its place, since some keyboards need Shift for a digit.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  const name = digit && !cardKeys[key] && classNames()[(Number(digit[1]) + 9) % 10];
  return name ? () => label(targets(), () => name) : cardKeys[key];
}

function pressed(event) {
  const dialog = document.querySelector('dialog[open]');
  if (event.key === 'Escape' && !dialog) {
    if (event.target.matches('input')) event.target.blur();
    else select(grid.cards, false);
  }
  const worksButton = event.target.matches('button') && (event.key === 'Enter' || event.key === ' ');
  if (event.target.matches('input') || worksButton || (dialog && dialog.id !== 'viewer')) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not answer for pictures that nobody has looked at.
  if (!event.repeat || event.key.startsWith('Arrow')) action(event);
}

function drawTools() {
  const cards = targets();
  const can = {
    accept: cards.some(offersGuess),
    skip: cards.some(isOpen),
    confirm: cards.some(card => card.label && offersGuess(card)),
    clear: cards.some(card => card.label || card.skipped),
  };
  for (const tool of document.querySelectorAll('footer [data-command]')) {
    tool.disabled = cards.length === 0 || can[tool.dataset.command] === false;
    tool.hidden = tool.dataset.command === (current.name === 'suspects' ? 'skip' : 'confirm');
  }
  byId('label-name').disabled = cards.length === 0;
  byId('chosen').textContent = selection().length > 0 ? `${cards.length} selected` : cards.length > 0 ? 'This one' : '';
  byId('undo').disabled = edits.done.length === 0;
}

export function startCommands() {
  grid.onAccept = card => accept([card]);
  grid.onEnlarge = enlarge;
  for (const tool of document.querySelectorAll('[data-command]')) tool.onclick = commands[tool.dataset.command];
  byId('undo').onclick = undoAndShow;
  onEntry(byId('label-form'), typed => label(targets(), () => classNamed(typed)));
  document.addEventListener('keydown', pressed);
  // After a click, Enter must accept a guess, and not press that button again.
  document.addEventListener('click', event => {
    if (event.detail > 0 && document.activeElement.matches('button:not(dialog *)')) document.activeElement.blur();
  });
  onChange(drawTools);
}
