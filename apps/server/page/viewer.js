// The enlarged picture.
import {label} from './actions.js';
import {button, byId, element, percent, redraw} from './dom.js';
import {grid, isPending, moveTo, offersGuess, select} from './grid.js';
import {keyOf, tinted} from './names.js';
import {classNames, onChange} from './server.js';

/** The keys go on working, on the one picture that is seen. */
export function enlarge(card) {
  select(grid.cards, false);
  byId('viewer').showModal();
  document.activeElement.blur();
  moveTo(card);
}

export const toggleEnlarged = () => byId('viewer').open ? byId('viewer').close() : enlarge(grid.cursor);

function classButton(name) {
  const pick = button(element('kbd', {}, keyOf(name)), () => {
    pick.blur(); // Or Enter would press it again, in the place of accepting a guess.
    label([grid.cursor], () => name);
  });
  pick.append(` ${name}`);
  return tinted(pick, name);
}

function drawViewer() {
  const card = grid.cursor;
  if (!card) byId('viewer').close();
  if (!byId('viewer').open) return;
  const picture = byId('viewer-picture');
  const source = `picture/${card.id}`;
  if (picture.getAttribute('src') !== source) {
    // A new element, or the last picture would stand under this one's name until it has loaded.
    picture.replaceWith(Object.assign(picture.cloneNode(), {src: source, alt: card.name}));
  }
  byId('viewer-name').textContent = card.name;
  byId('viewer-caption').textContent = isPending(card) ? 'Saving…' : card.label ? `Labelled ${card.label}`
    : offersGuess(card) ? `${card.guess}? ${percent(card.confidence)}` : '';
  redraw(byId('viewer-classes'), classNames(), () => classNames().map(classButton));
}

export function startViewer() {
  byId('viewer').onclick = event => event.target.matches('dialog, img') && byId('viewer').close();
  onChange(drawViewer);
}
