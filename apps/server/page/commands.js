// The buttons and the keys.
import {accept, acceptTheRest, keep, label, skip} from './actions.js';
import {byId, onEntry} from './dom.js';
import {edits, redo, undo} from './edits.js';
import {grid, isOpen, moveTo, neighbour, offersGuess, select, selection, targets} from './grid.js';
import {keyOf, withClass} from './names.js';
import {call, classNames, onChange} from './server.js';
import {enlarge, toggleEnlarged} from './viewer.js';
import {current, show} from './views.js';

/** What was undone or redone must be seen, even if its batch has gone by. */
async function reverseAndShow(reverse) {
  const ids = await reverse();
  if (ids.length === 0) return;
  const card = grid.cards.find(one => ids.includes(one.id));
  if (card) {
    moveTo(card);
  } else {
    show('reversed', {cards: await call('cards', {ids}), title: reverse === undo ? 'Undone' : 'Redone'});
  }
}

const commands = {
  accept: () => accept(targets()),
  skip: () => skip(targets()),
  confirm: () => keep(targets()),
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
const pageKeys = {
  'z': event => reverseAndShow(event.shiftKey ? redo : undo),
  'n': () => show('next'),
  '?': () => byId('help').showModal(),
};

function step(event, right, down) {
  const card = neighbour(right, down);
  const ends = [grid.cards.indexOf(grid.cursor), grid.cards.indexOf(card)];
  if (event.shiftKey) select(grid.cards.slice(Math.min(...ends), Math.max(...ends) + 1));
  moveTo(card);
}

function actionFor(event) {
  const key = event.key.toLowerCase();
  if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== 'z' && key !== 'a')) return null;
  if (pageKeys[key] || !grid.cursor) return pageKeys[key];
  // A digit is known by its physical key, since some keyboards need Shift for a digit.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  const name = digit && !cardKeys[key] && classNames().find(one => keyOf(one) === digit[1]);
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
  const offer = (tool, verb, key, [last]) =>
    Object.assign(tool, {disabled: !last, title: `${verb} ${last && last.what || ''} (${key})`});
  offer(byId('undo'), 'Undo', 'Z', edits.done.slice(-1));
  offer(byId('redo'), 'Redo', 'Shift+Z', edits.undone.slice(-1));
  byId('reversal').textContent = edits.reversal;
}

export function startCommands() {
  grid.onAccept = card => accept([card]);
  grid.onEnlarge = enlarge;
  for (const tool of document.querySelectorAll('[data-command]')) tool.onclick = commands[tool.dataset.command];
  for (const closer of document.querySelectorAll('[data-close]'))
    closer.onclick = () => closer.closest('dialog').close();
  byId('open-help').onclick = () => byId('help').showModal();
  byId('undo').onclick = () => reverseAndShow(undo);
  byId('redo').onclick = () => reverseAndShow(redo);
  onEntry(byId('label-form'), typed => {
    const cards = targets();
    withClass(typed, name => label(cards, () => name));
  });
  document.addEventListener('keydown', pressed);
  // After a click, Enter must accept a guess, and not press that button again.
  document.addEventListener('click', event => {
    if (event.detail > 0 && document.activeElement.matches('button:not(dialog *)')) document.activeElement.blur();
  });
  onChange(drawTools);
}
